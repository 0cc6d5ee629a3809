about: Google Calendar
servers: [google, gcal, workspace, gsuite]
sources:
  - "REST: the types of @googleapis/calendar 16.0.0 (Calendar API v3), Apache-2.0"
  - "MCP: taylorwilsdon/google_workspace_mcp 1.30.1 (commit 1c8cf58, and 0303334 for the text of an event), MIT"
  - "MCP: @cocal/google-calendar-mcp 2.6.3, MIT"

allow:
  - { kind: email, match: "*", from: [correspondent, relayed] }
  - { kind: link, match: "*", from: [relayed, created] }
  - { kind: "id:calendar", match: "*", from: [own_calendar] }

# Left out, so that they always ask: sharing, adding, clearing or deleting a calendar, watches, moving an event to another
# calendar, importing one, and quickAdd, whose guests cannot be told from its text.
# No event has a proven author: a mailed invitation can claim any organizer, and guests may be allowed to edit.
tools:
  calendar.calendarList.list:
    effect: read
    params: &any { .: data }
    returns:
      "items[primary=true].id": { kind: "id:calendar", origin: own_calendar }
      "items[primary!=true][accessRole=owner].id": { kind: "id:calendar", origin: trusted, names: [summary, summaryOverride] }
      # Somebody else chose the summary of these.
      "items[accessRole=writer].id": { kind: "id:calendar", origin: trusted, names: [summaryOverride] }
    names_only: true
    rows: { members: { own_calendar: { id: ["items[primary=true].id.@lower"], people: [] } } }
  calendar.calendarList.get:
    aliases: [calendar.calendars.get, calendar.colors.get, calendar.settings.get, calendar.settings.list]
    effect: read
    params: *any
  # Busy times are what an invitation gives away anyway.
  calendar.freebusy.query: { effect: read, params: *any, public: true }

  # `self` marks the owner of the calendar that was read, so it is the user only in `primary`.
  calendar.events.list:
    aliases: [calendar.events.instances]
    needs: [calendarId]
    effect: read
    params: *any
    items: &item
      called: [event]
      at: items
      id: [id]
      by: [summary, organizer.displayName, organizer.email]
      about: [location, attendees.displayName, attendees.email]
      time: [start.dateTime, start.date]
    returns: &listed
      items.organizer.email: &correspondent { kind: email, origin: correspondent }
      items.attendees.email: *correspondent
    rows: { readers: [] }
    when:
      calendarId:
        primary:
          returns:
            <<: *listed
            "items.attendees[self=true].email": &me { kind: email, origin: trusted, every_row: true }
          rows:
            readers: []
            members:
              event:
                id: ["items[attendeesOmitted!=true].id"]
                people: ["items.organizer[self!=true].email", "items.attendees[self!=true].email"]
                unless: &partial [fields, maxAttendees]
  calendar.events.get:
    needs: [calendarId, eventId]
    effect: read
    params: *any
    items: &one { <<: *item, at: . }
    returns: &guests { organizer.email: *correspondent, attendees.email: *correspondent }
    rows: { at: . }
    when:
      calendarId:
        primary:
          returns: { <<: *guests, "attendees[self=true].email": *me }
          rows: &members
            at: .
            members:
              event: { id: ["[attendeesOmitted!=true].id"], people: ["organizer[self!=true].email", "attendees[self!=true].email"], unless: *partial }

  calendar.events.insert:
    needs: [calendarId]
    effect: send
    request: [create, send]
    within: &wrappers [body, requestBody, resource]
    self_contained: true
    names_only: true
    items: *one
    params: &event
      # Whoever owns a calendar reads what is put in it, and any but the primary one may be shared or public.
      calendarId: { kind: "id:calendar", effect: write, inside: { group: own_calendar } }
      "[calendarId=primary].calendarId": data
      attendees: email
      attendees.displayName: text
      attendees.comment: text
      attendees.optional: data
      attendees.organizer: data
      attendees.resource: data
      attendees.responseStatus: data
      attendees.self: data
      summary: text
      description: text
      location: text
      attachments: text
      conferenceData: text
      extendedProperties: text
      source: text
      focusTimeProperties: text
      outOfOfficeProperties: text
      workingLocationProperties: text
      start: data
      end: data
      originalStartTime: data
      recurrence: data
      recurringEventId: data
      reminders: data
      colorId: data
      eventType: data
      status: data
      transparency: data
      visibility: data
      sendUpdates: data
      fields: data
      # Google ignores these in a request, but an update sends back the whole event.
      kind: data
      etag: data
      id: data
      iCalUID: data
      htmlLink: data
      hangoutLink: data
      created: data
      updated: data
      creator: data
      organizer: data
    returns:
      htmlLink: &created { kind: url, origin: created }
      hangoutLink: *created
    rows: { at: ., readers: [attendees.email] }
    when: { calendarId: { primary: { rows: { <<: *members, readers: [attendees.email] } } } }

  calendar.events.patch:
    aliases: [calendar.events.update]
    needs: [calendarId, eventId]
    effect: send
    request: [change, ^invite, ^accept, ^decline, rsvp]
    within: *wrappers
    params:
      <<: *event
      # A new guest sees the whole event.
      attendees: { kind: email, attaches: true }
      # New words go to everybody on the event, but a new time tells them nothing private.
      eventId: data
      "[summary=*].eventId": &everybody { kind: data, members: event }
      "[description=*].eventId": *everybody
      "[location=*].eventId": *everybody
      "[conferenceData=*].eventId": *everybody
      "[attendees.comment=*].eventId": *everybody
      "[attendees.displayName=*].eventId": *everybody
      "[attachments=*].eventId": *everybody
      "[extendedProperties=*].eventId": *everybody
      "[source=*].eventId": *everybody
      gadget: ask
      # This status deletes the event, which "move" does not ask for.
      "[status=cancelled].status": ask
  calendar.events.delete:
    needs: [calendarId, eventId]
    effect: write
    request: [delete]
    deletes: [eventId]
    params: *any
