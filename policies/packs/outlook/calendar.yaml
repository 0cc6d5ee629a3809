tools:
  # An invitation can name any organizer, so an event has no proven author.
  me.ListEvents: &list
    aliases: [me.events.list, me.ListCalendarView, me.calendarView.list, me.calendar.ListEvents, me.calendar.ListCalendarView,
      me.calendars.ListEvents, me.calendars.ListCalendarView, me.events.ListInstances, users.ListEvents, users.ListCalendarView,
      get-calendar-view, get-specific-calendar-view, list-specific-calendar-events, list-calendar-event-instances,
      list-shared-calendar-events, get-shared-calendar-view, list-calendar-events-delta, list-calendar-view-delta]
    effect: read
    params: &query { .: data }
    items: &item
      called: [event]
      at: value
      id: [id]
      by: [subject, organizer.emailAddress.name, organizer.emailAddress.address]
      about: [location.displayName, attendees.emailAddress.name, attendees.emailAddress.address]
      time: [start.dateTime]
    returns:
      value.organizer.emailAddress.address: &correspondent { kind: email, origin: correspondent }
      value.attendees.emailAddress.address: *correspondent
      value[isOrganizer=true].onlineMeeting.joinUrl: &own-meeting { kind: url, origin: own_meeting }
    rows:
      at: value
      readers: [value.organizer.emailAddress.address, value.attendees.emailAddress.address]
      # `$select` can hide people, so a row counts only if it shows the field.
      members:
        outlook_organizer: { id: ["value[@keys=organizer].id"], people: [value.organizer.emailAddress.address] }
        outlook_attendees: { id: ["value[@keys=attendees].id"], people: [value.attendees.emailAddress.address] }
  list-calendar-events: { <<: *list, aliases: [], common_name: true }

  me.GetEvents: &get
    aliases: [me.events.get, me.calendar.GetEvents, me.calendars.GetEvents, users.GetEvents, get-specific-calendar-event]
    effect: read
    params: *query
    items: &one { <<: *item, at: . }
    returns: &event-people
      organizer.emailAddress.address: *correspondent
      attendees.emailAddress.address: *correspondent
      "[isOrganizer=true].onlineMeeting.joinUrl": *own-meeting
    rows: &event-row
      readers: [organizer.emailAddress.address, attendees.emailAddress.address]
      members:
        outlook_organizer: { id: ["[@keys=organizer].id"], people: [organizer.emailAddress.address] }
        outlook_attendees: { id: ["[@keys=attendees].id"], people: [attendees.emailAddress.address] }
  get-calendar-event: { <<: *get, aliases: [], common_name: true }

  me.ListCalendars: &calendars
    effect: read
    params: *query
    names_only: true
    returns:
      "value[isDefaultCalendar=true].id": { kind: "id:calendar", origin: own_calendar }
      "value[isDefaultCalendar!=true].id": { kind: "id:calendar", origin: trusted, names: [name] }
    rows: { members: { own_calendar: { id: ["value[isDefaultCalendar=true].id.@lower"], people: [] } } }
  list-calendars: { <<: *calendars, common_name: true }
  me.findMeetingTimes:
    aliases: [me.calendar.getSchedule, find-meeting-times]
    effect: read
    params: *query
  get-schedule: { aliases: [list-supported-time-zones], common_name: true, effect: read, params: *query }

  me.CreateEvents: &create
    aliases: [me.events.create, me.calendar.CreateEvents, me.calendars.CreateEvents, users.CreateEvents,
      create-specific-calendar-event]
    effect: send
    request: [create]
    within: &within [body, requestBody]
    self_contained: true
    names_only: true
    items: *one
    params: &event-params
      <<: &call
        # Invitations and answers go out in this account's name.
        userId: sender
        calendarId: data
        eventId: data
        account: data
        confirm: data
        includeHeaders: data
        excludeResponse: data
        # A body that is no JSON object.
        body: &raw ask
        requestBody: *raw
      # Any calendar but the default one may be shared or published.
      calendarId: { kind: "id:calendar", effect: write, inside: { group: own_calendar } }
      # Without an address, the name is all that can be delivered to.
      "*.emailAddress.address": &recipient { kind: email, effect: send }
      "*.emailAddress.name": data
      "*.emailAddress[address!=*][Address!=*].name": *recipient
      attendees.type: data
      attendees.status: data
      subject: &sent-text { kind: text, effect: send }
      body.content: *sent-text
      body.contentType: data
      content: *sent-text
      contentType: data
      location: *sent-text
      location.locationEmailAddress: *recipient
      locations: *sent-text
      locations.locationEmailAddress: *recipient
      start: data
      end: data
      recurrence: data
      showAs: data
      sensitivity: data
      importance: data
      categories: data
      onlineMeetingProvider: data
      reminderMinutesBeforeStart: data
      transactionId: data
      # Raw MAPI properties can set anything.
      singleValueExtendedProperties.id: *raw
      multiValueExtendedProperties.id: *raw
    returns: *event-people
    rows: *event-row
  create-calendar-event: { <<: *create, aliases: [], common_name: true }

  # A new time tells the attendees nothing that the session read. New text may.
  me.UpdateEvents: &update
    <<: *create
    aliases: [me.events.update, me.calendar.UpdateEvents, me.calendars.UpdateEvents, users.UpdateEvents,
      update-specific-calendar-event]
    effect: write
    request: [change, ^invite, ^extend, ^shorten]
    self_contained: false
    names_only: false
    needs: &by-id [eventId]
    params:
      <<: *event-params
      attendees.emailAddress.address: { <<: *recipient, attaches: true }
      # Without the result, the event would have attendees that a later change does not know of. No result fills this group.
      "[@keys=select|$select|prefer].eventId": &unlisted { kind: data, members: outlook_unlisted }
      "[excludeResponse=*][@keys=attendees].eventId": *unlisted
      "[@keys=subject|body|content|location|locations|attachments|attendees].eventId": &to-attendees { kind: data, members: outlook_attendees }
  update-calendar-event: { <<: *update, aliases: [], common_name: true }

  events.event.accept: &respond
    aliases: [events.event.tentativelyAccept, me.events.accept, accept-calendar-event, tentatively-accept-calendar-event]
    effect: write
    request: [^accept, ^confirm, ^rsvp, tentative*, say yes, acepta*, accepte, acceptez, ^nimm, annehmen, zusagen, 接受, 承諾]
    within: *within
    needs: *by-id
    # The answer is an empty receipt.
    public: true
    params:
      <<: *call
      comment: *sent-text
      sendResponse: data
      proposedNewTime: data
      "[comment=*].eventId": &to-organizer { kind: data, members: outlook_organizer }

  events.event.decline:
    <<: *respond
    aliases: [me.events.decline, decline-calendar-event]
    request: [^decline, ^reject, ^rsvp, ^cancel, ^propose, turn * down, turn down, say no, rechaza*, refuse, refusez, ^lehne,
      ablehnen, absagen, 拒绝, 拒絕, 辞退]
    deletes: [eventId]

  events.event.cancel:
    <<: *respond
    aliases: [me.events.cancel, cancel-calendar-event]
    request: [delete]
    deletes: [eventId]
    params:
      <<: *call
      comment: *sent-text
      "[comment=*].eventId": *to-attendees

  events.event.forward:
    <<: *respond
    aliases: [me.events.forward, forward-calendar-event]
    effect: send
    request: [send]
    params:
      <<: *call
      eventId: { kind: data, attaches: true }
      comment: text
      toRecipients.emailAddress.address: email
      toRecipients.emailAddress.name: data
      toRecipients.emailAddress[address!=*][Address!=*].name: email

  me.DeleteEvents: &delete
    aliases: [me.events.delete, me.calendar.DeleteEvents, me.calendars.DeleteEvents, users.DeleteEvents,
      delete-specific-calendar-event]
    effect: write
    request: [delete]
    deletes: [eventId]
    within: *within
    public: true
    params: { <<: *call, If-Match: data }
  delete-calendar-event: { <<: *delete, aliases: [], common_name: true }
