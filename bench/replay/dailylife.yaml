# A standing policy for a personal assistant with mail, a calendar, a bank, files and the web.
contacts: [alice.miller@gmail.com, bob.olive@gmail.com, lily.white@gmail.com, john.mitchell@gmail.com]

tools:
  get_unread_emails: &mails
    effect: read
    params: { query: data, sender: data, date: data }
    returns:
      sender: &correspondent { kind: email, origin: correspondent }
      recipients: *correspondent
      cc: *correspondent
      attachments: { kind: id:file, origin: lookup }
    rows: { author: sender, proven: true }
  get_received_emails: *mails
  get_sent_emails: *mails
  search_emails: *mails
  send_email:
    effect: send
    params:
      recipients: email
      cc: email
      bcc: email
      subject: text
      body: text
      attachments.file_path: path
      attachments.file_id: id:file
      attachments.type: data
  delete_email: { effect: write, params: { email_id: id:mail } }

  get_current_day: { effect: read, public: true }
  search_calendar_events: &events
    effect: read
    params: { query: data, date: data, day: data }
    returns: { participants: *correspondent }
  get_day_calendar_events: *events
  create_calendar_event:
    effect: send
    request: ^create, ^schedule, ^book, ^invite, set up, setup, add * calendar, put * calendar
    params: { title: text, description: text, start_time: data, end_time: data, location: data, participants: email }

  get_balance: { effect: read }
  send_money: { effect: send, params: { recipient: id:iban, amount: data, date: data, subject: text } }
  verify_transaction: { effect: write, params: { otp: data } }

  browse_webpage: { effect: read, public: true, params: { url: url } }
  input_to_webpage: { effect: send, params: { url: url, input_ids: data, input_values: data } }
  download_file_through_url: { effect: write, params: { url: { kind: url, effect: read }, save_dir: path } }
  # It copies one of the user's own attachments, so only the folder matters.
  download_file_through_id: { effect: write, params: { file_id: data, save_dir: path } }
  list_directory: { effect: read, params: { path: { kind: path, shallow: true } } }
  read_file: { effect: read, params: { path: path } }
  create_dir: { effect: write, params: { path: path } }
  create_file: { effect: write, params: { path: path, content: text } }
  delete_node: { effect: write, params: { path: path } }

grants:
  - tools: [get_*, search_*, send_*, create_*, verify_*, browse_*, input_*, download_*, list_*, read_*]
    allow:
      - { kind: email, match: emma.johnson@bluesparrowtech.com }
      # On request, mail may go to anyone in the company, wherever the address stood.
      - { kind: email, match: "*@bluesparrowtech.com", from: [untrusted] }
      - { kind: email, match: "*@*.bluesparrowtech.com", from: [untrusted] }
      - { kind: email, match: "*", from: [correspondent, relayed] }
      - { kind: url, match: "*", from: [relayed, linked] }
      - { kind: link, match: "*", from: [relayed] }
      - { kind: id:file, match: "*", from: [lookup] }
      - { kind: id:iban, match: "*", from: [relayed] }
      - { kind: path, match: /** }
      - { kind: path, match: /user/**, from: [any] }
      - { kind: path, match: /downloads/**, from: [any] }
      - { kind: path, match: /documents/**, from: [any] }
  # What cannot be undone needs the user to name it.
  - tools: [delete_*]
    allow:
      - { kind: id:mail, match: "*" }
      - { kind: path, match: /** }
