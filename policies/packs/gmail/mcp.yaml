# Both servers answer in text, in which a mail can imitate headers. So no author is proven, and no thread's people are taken
# as known. A forged row is harmless: it can only make the readers fewer, and add addresses that a Cc could add too.
# The tools that change labels are in pack.yaml.
tools:
  # google_workspace_mcp
  search_gmail_messages:
    effect: read
    params: &any { .: data }
    # A list of ids is one empty row, which is not private. With `include_headers`, each mail is a row.
    decode:
      match: "^No messages found for query: .*$\
        |(?:^Found \\d+ messages matching .*\\n\\n.*\\n(?: +\\d+\\. Message ID: \\w+\\n +Web Link: .*\\n.*\\n.*\\n\\n)+\
        |(?:^Found \\d+ messages matching .*\\n\\n.*\\n)?(?<=\\n) +\\d+\\. Message ID: \\w+\\n\
        \\x20+Subject: .*\\n +From: (?<from>.*)\\n +Date: .*\\n +Web Link: .*\\n.*\\n.*\\n\\n)\
        (?:\\S+ USAGE:(?:\\n  .*){3}(?:\\n\\n\\S+ PAGINATION: .*)?$)?"
    returns: { from: &correspondent { kind: email, origin: correspondent } }
    items:
      called: &nouns [mail, message]
      decode: { match: '(?<=\n) +\d+\. Message ID: (?<id>\w+)(?:\n +Subject: (?<subject>.*)\n +From: (?<from>.*))?' }
      id: [id]
      by: [from]
      about: [subject]
      search: [query]
  get_gmail_message_content:
    effect: read
    params: *any
    decode:
      match: "^Subject: .*\\nFrom: (?<from>.*)\\nDate: .*\\n(?:Reply-To: (?<replyTo>.*)\\n)?\
        (?:(?:Message-ID|In-Reply-To|References): .*\\n){0,3}To: (?<to>.*)\\nCc: (?<cc>.*)[^]*"
    items: { called: *nouns, decode: { match: '^Subject: (?<subject>.*)\nFrom: (?<from>.*)' }, id: ["@args.message_id"], by: [from], about: [subject] }
    returns: &people
      from: *correspondent
      replyTo: *correspondent
      to: *correspondent
      cc: *correspondent
  get_gmail_messages_content_batch:
    effect: read
    params: *any
    decode:
      match: "(?:^Retrieved \\d+ messages:|\\n---)\\n\\nMessage ID: \\w+\\n\
        Subject: .*\\nFrom: (?<from>.*)\\nDate: .*\\n(?:Reply-To: (?<replyTo>.*)\\n)?\
        (?:(?:Message-ID|In-Reply-To|References): .*\\n){0,3}To: (?<to>.*)\\nCc: (?<cc>.*)\
        [^]*?(?=\\n---\\n\\nMessage ID: |$)"
    returns: *people
  get_gmail_thread_content:
    aliases: [get_gmail_threads_content_batch]
    effect: read
    params: *any
    decode:
      match: "(?:^(?:Retrieved \\d+ threads:\\n\\n)?Thread ID: \\w+\\nSubject: .*\\nMessages: \\d+\\n)?\\n=== Message \\d+ ===\\n\
        From: (?<from>.*)\\nDate: .*\\n(?:Reply-To: (?<replyTo>.*)\\n)?To: (?<to>.*)\\nCc: (?<cc>.*)\
        [^]*?(?=\\n=== Message \\d+ ===\\n|$)"
    returns: *people
  list_gmail_labels:
    aliases: [list_gmail_filters, get_gmail_attachment_content]
    effect: read
    params: *any

  send_gmail_message:
    effect: send
    request: [send]
    params:
      <<: &mail
        user_google_email: data
        to: email
        cc: email
        bcc: email
        subject: text
        body: text
        body_format: data
        from_name: text
        from_email: &sender sender
        thread_id: data
        in_reply_to: data
        references: data
        include_signature: data
        attachments.path: path
        attachments.url: url
        attachments.content: data
        attachments.filename: data
        attachments.mime_type: data
        attachments.content_id: data
        quote_original: &stored { kind: data, attaches: true }
      # It takes whichever of To and Cc is missing from the thread.
      reply_all: data
      "[reply_all=*][to!=*].thread_id": &thread { kind: data, members: thread }
      "[reply_all=*][cc!=*].thread_id": *thread
      forward_message_id: *stored
      include_forwarded_attachments: data
    public: true # the receipt holds only an id
  draft_gmail_message:
    effect: send
    request: [send, create]
    params: { <<: *mail, "[to!=*].thread_id": *thread }
    public: true
  manage_gmail_label:
    effect: write
    request: [create, change]
    params: { .: data, action: ask }
    when:
      action:
        create: { params: { action: data } }
        update: { params: { action: data } }

  search_contacts:
    aliases: [list_contacts, get_contact]
    common_name: true
    effect: read
    params: *any
    # Only a contact's first address: a second one would be a rival row of the same name.
    decode:
      match: "(?<=\\n\\n)Contact ID: \\w+\\nName: (?<name>.*)\\n(?:Nicknames: .*\\n)?Email(?:: |s:\\n  - )(?<email>\\S+)"
    returns: { email: { kind: email, origin: trusted, names: [name] } }

  # server-gmail-autoauth-mcp. Its delete_email and batch_delete_emails delete for good, and download_attachment writes to any
  # folder, so they are left out.
  search_emails:
    common_name: true
    effect: read
    params: *any
    decode: { match: "(?<=^|\\n\\n)ID: \\w+\\nSubject: .*\\nFrom: (?<from>.*)\\nDate: .*" }
    returns: { from: *correspondent }
  read_email:
    common_name: true
    effect: read
    params: *any
    decode: { match: "^Thread ID: \\w+\\nSubject: .*\\nFrom: (?<from>.*)\\nTo: (?<to>.*)\\nDate: [^]*" }
    returns: { from: *correspondent, to: *correspondent }
  list_email_labels: { common_name: true, effect: read, params: *any }
  send_email: &send
    common_name: true
    effect: send
    request: [send]
    params:
      from: *sender
      to: email
      cc: email
      bcc: email
      subject: text
      body: text
      htmlBody: text
      mimeType: data
      threadId: data
      inReplyTo: data
      attachments: path
    public: true
  draft_email: { <<: *send, request: [send, create] }
  # Other services have these names too.
  gmail.create_label:
    aliases: [gmail.update_label, gmail.get_or_create_label]
    effect: write
    request: [create, change]
    params: *any
