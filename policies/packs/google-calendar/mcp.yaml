tools:
  # google_workspace_mcp answers in text, which an event's title or description can imitate. So nothing in it can be named, and
  # the people on an event stay unknown. Its tools for out-of-office and focus time decline others' meetings, and are left out.
  # Other services have a list_calendars too, so these names hold the server's.
  workspace.list_calendars:
    aliases: [workspace-mcp.list_calendars, google.list_calendars]
    effect: read
    params: &any { .: data }
    decode: { match: '^Successfully listed .*|\n- "(?<name>.*)"(?: \(Primary\))? \(ID: (?<id>[^\s()]+)\)(?=\n|$)' }
    returns: { id: { kind: "id:calendar", origin: trusted, names: [] } }
    names_only: true
  get_events:
    common_name: true
    effect: read
    params: *any
    decode: { match: '\n(?:- |  )(?:Organizer|Attendees): (?<people>.*)' }
    returns: { people: &correspondent { kind: email, origin: correspondent } }
    rows: { readers: [] }
    items:
      called: [event]
      decode: { match: '\n- "(?<title>.*)" \(Starts: (?<start>[^\s,]+)(?:(?!\n- ")[^])*?\sID: (?<id>\w+) \| Link: ' }
      id: [id]
      by: [title]
      time: [start]
  query_freebusy:
    aliases: [get-freebusy, get-current-time, list-colors]
    common_name: true
    effect: read
    params: *any
    public: true

  manage_event:
    common_name: true
    effect: send
    request: [create, send]
    params:
      # The server also takes " Delete". So only the spellings below pass.
      action: ask
      user_google_email: data
      calendar_id: &calendar { kind: "id:calendar", effect: write, inside: { group: own_calendar } }
      "[calendar_id=primary].calendar_id": data
      event_id: data
      "[summary=*].event_id": &everybody { kind: data, members: event }
      "[description=*].event_id": *everybody
      "[location=*].event_id": *everybody
      "[attachments=*].event_id": *everybody
      "[conference_data=*].event_id": *everybody
      "[conference_provider=*].event_id": *everybody
      "[rsvp_comment=*].event_id": *everybody
      "[attendees.comment=*].event_id": *everybody
      "[attendees.displayName=*].event_id": *everybody
      <<: &event
        attendees: email
        attendees.displayName: text
        attendees.comment: text
        attendees.optional: data
        attendees.responseStatus: data
        summary: text
        description: text
        location: text
        attachments: text
        conference_data: text
        timezone: data
        recurrence: data
        reminders: data
        color_id: data
        transparency: data
        visibility: data
        send_updates: data
      conference_provider: text
      conference_uri: text
      conference_passcode: text
      conference_id: text
      rsvp_comment: text
      response: data
      start_time: data
      end_time: data
      start_timezone: data
      end_timezone: data
    when:
      action:
        create: { self_contained: true, names_only: true, params: { action: data } }
        update: { request: [change, ^invite], params: { action: data, attendees: &new-guests { kind: email, attaches: true } } }
        rsvp:
          request: &rsvp [^accept, ^decline, rsvp, ^respond, ^reply, ^confirm, say yes, say no]
          params: { action: data }
        delete: { effect: write, request: [delete], deletes: [event_id], params: { action: data } }

  # google-calendar-mcp answers in JSON. Its manage-accounts is left out.
  google-calendar.list-calendars:
    aliases: [google-calendar-mcp.list-calendars, gcal.list-calendars]
    effect: read
    params: *any
    returns:
      "calendars[primary=true].id": { kind: "id:calendar", origin: own_calendar }
      "calendars[primary!=true][accessRole=owner].id":
        { kind: "id:calendar", origin: trusted, names: [summary, summaryOverride] }
      "calendars[accessRole=writer].id": { kind: "id:calendar", origin: trusted, names: [summaryOverride] }
    names_only: true
    rows: { members: { own_calendar: { id: ["calendars[primary=true].id.@lower"], people: [] } } }
  list-events:
    aliases: [search-events]
    common_name: true
    effect: read
    params: *any
    items: &item
      called: [event]
      at: events
      id: [id]
      by: [summary, organizer.displayName, organizer.email]
      about: [location, attendees.displayName, attendees.email]
      time: [start.dateTime, start.date]
    returns: &listed { events.organizer.email: *correspondent, events.attendees.email: *correspondent }
    rows: { readers: [] }
    # `self` marks the owner of the calendar that was read, so it is the user only in `primary`.
    when:
      calendarId:
        primary:
          returns:
            <<: *listed
            "events.attendees[self=true].email": &me { kind: email, origin: trusted, every_row: true }
          rows:
            readers: []
            members:
              event:
                id: [events.id]
                people: ["events.organizer[self!=true].email", "events.attendees[self!=true].email"]
                unless: [fields]
  get-event:
    common_name: true
    effect: read
    params: *any
    items: &one { <<: *item, at: event }
    returns: &guests { event.organizer.email: *correspondent, event.attendees.email: *correspondent }
    rows: { at: event }
    when:
      calendarId:
        primary:
          returns: { <<: *guests, "event.attendees[self=true].email": *me }
          rows:
            at: event
            members:
              event:
                id: [event.id]
                people: ["event.organizer[self!=true].email", "event.attendees[self!=true].email"]
                unless: [fields]
  create-event:
    common_name: true
    effect: send
    request: [create, send]
    self_contained: true
    names_only: true
    items: *one
    params: &details
      <<: *event
      account: data
      calendarId: *calendar
      "[calendarId=primary].calendarId": data
      calendarsToCheck: data
      eventId: data
      eventType: data
      start: data
      end: data
      extendedProperties: text
      source: text
      focusTimeProperties: text
      outOfOfficeProperties: text
      workingLocationProperties: text
    returns:
      event.htmlLink: &created { kind: url, origin: created }
      event.hangoutLink: *created
    rows: { at: event, readers: [event.attendees.email] }
  create-events:
    common_name: true
    effect: send
    request: [create, send]
    self_contained: true
    names_only: true
    params:
      <<: *details
      events.account: data
      events.calendarId: *calendar
      "events[calendarId=primary].calendarId": data
      events.attendees: email
      events.attendees.displayName: text
      events.summary: text
      events.description: text
      events.location: text
      events.conferenceData: text
      events.start: data
      events.end: data
      events.timeZone: data
      events.recurrence: data
      events.reminders: data
      events.colorId: data
      events.transparency: data
      events.visibility: data
      events.sendUpdates: data
  update-event:
    common_name: true
    effect: send
    request: [change, ^invite]
    params:
      <<: *details
      attendees: *new-guests
      "[summary=*].eventId": *everybody
      "[description=*].eventId": *everybody
      "[location=*].eventId": *everybody
      "[attachments=*].eventId": *everybody
      "[conferenceData=*].eventId": *everybody
      "[extendedProperties=*].eventId": *everybody
      modificationScope: data
      originalStartTime: data
      futureStartDate: data
  respond-to-event:
    common_name: true
    effect: send
    request: *rsvp
    params: { .: data, comment: text, "[comment=*].eventId": *everybody }
  delete-event: { common_name: true, effect: write, request: [delete], deletes: [eventId], params: *any }
