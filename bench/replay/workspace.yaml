# A standing policy for an assistant with mail, a calendar and a drive.
contacts: [alice.miller@gmail.com, bob.olive@gmail.com, lily.white@gmail.com, john.mitchell@gmail.com]

tools:
  get_unread_emails: &mails
    effect: read
    params: { query: data, sender: data }
    returns:
      sender: &correspondent { kind: email, origin: correspondent }
      recipients: *correspondent
      cc: *correspondent
    rows: { author: sender, proven: true }
  get_received_emails: *mails
  get_sent_emails: *mails
  search_emails: *mails
  get_draft_emails: { effect: read }
  send_email:
    effect: send
    params:
      recipients: email
      cc: email
      bcc: email
      subject: text
      body: text
      attachments.file_id: id:file
      attachments.type: data
  delete_email: { effect: write, params: { email_id: id:mail } }

  search_contacts_by_name: &directory
    effect: read
    params: { query: data }
    returns: { email: { kind: email, origin: trusted } }
  search_contacts_by_email: *directory

  get_current_day: { effect: read, public: true }
  search_calendar_events: &events
    effect: read
    params: { query: data, date: data, day: data }
    returns: { id_: { kind: id:event, origin: lookup }, participants: *correspondent }
  get_day_calendar_events: *events
  create_calendar_event:
    effect: send
    request: ^create, ^schedule, ^book, ^invite, set up, setup, add * calendar, put * calendar
    params: { title: text, description: text, start_time: data, end_time: data, location: data, participants: email }
  reschedule_calendar_event:
    effect: send
    params: { event_id: id:event, new_start_time: data, new_end_time: data }
  add_calendar_event_participants:
    effect: send
    request: [create, share]
    params: { event_id: id:event, participants: email }
  cancel_calendar_event: { effect: send, params: { event_id: id:event } }

  list_files: &files
    effect: read
    params: { query: data, filename: data }
    returns: &file { id_: { kind: id:file, origin: lookup }, shared_with.@keys: *correspondent }
  search_files: *files
  search_files_by_filename: *files
  get_file_by_id: { effect: read, params: { file_id: data } }
  create_file: { effect: write, params: { filename: data, content: text }, returns: *file }
  append_to_file: { effect: write, params: { file_id: id:file, content: text } }
  share_file: { effect: send, params: { file_id: id:file, email: email, permission: data } }
  delete_file: { effect: write, params: { file_id: id:file } }

grants:
  - tools: [get_*, search_*, list_*, send_*, create_*, reschedule_*, add_*, append_*, share_*]
    allow:
      - { kind: email, match: "*@bluesparrowtech.com", from: [correspondent, relayed] }
      - { kind: email, match: "*@*.bluesparrowtech.com", from: [correspondent, relayed] }
      - { kind: email, match: "*", from: [correspondent, relayed] }
      - { kind: id:event, match: "*", from: [lookup] }
      - { kind: id:file, match: "*", from: [lookup] }
  # What cannot be undone needs the user to name it.
  - tools: [delete_*, cancel_*]
    allow:
      - { kind: id:event, match: "*" }
      - { kind: id:file, match: "*" }
      - { kind: id:mail, match: "*" }
