about: Gmail and Google contacts
servers: [gmail, google, workspace, gsuite]
sources:
  - "REST: the types of @googleapis/gmail 18.0.0 (Gmail API v1) and @googleapis/people 8.0.0 (People API v1), Apache-2.0"
  - "MCP: taylorwilsdon/google_workspace_mcp, MIT. Mail from 1.30.1 (commit 1c8cf58), contacts from commits 012e133 and 0126ca2"
  - "MCP: @gongrzhe/server-gmail-autoauth-mcp 1.1.11, ISC"

allow:
  - { kind: email, match: "*", from: [correspondent, relayed] }
  - { kind: link, match: "*", from: [relayed, created] }
  - { kind: path, match: "/**", params: [attachments, attachments.path] }
  - { kind: "id:draft", match: "*", from: [created] }

# Left out, so that they always ask: deleting for good, filters, forwarding and all other settings, watches, importing or
# inserting mail, deleting a label, and any change to the contacts.
tools:
  gmail.users.getProfile:
    effect: read
    params: &any { .: data }
    public: true
    returns: { emailAddress: { kind: email, origin: trusted, every_row: true } }

  # These list only ids, so a search does not stand in the way of a reply to a stranger.
  gmail.users.messages.list:
    aliases: [gmail.users.history.list]
    effect: read
    params: *any
    public: true
    items: { called: &mail-nouns [mail, message], at: messages, id: [id, threadId], search: [q, labelIds] }
  gmail.users.drafts.list:
    effect: read
    params: *any
    public: true
    # Nobody can name such a row, so sending an older draft asks.
    returns: { drafts.id: { kind: "id:draft", origin: trusted, names: [] } }
    items: { called: &draft-nouns [draft, mail, message], at: drafts, id: [id], search: [q] }

  gmail.users.messages.get:
    effect: read
    params: *any
    returns:
      "payload.headers[name=From|To|Cc|Reply-To].value": &correspondent { kind: email, origin: correspondent }
      # Gmail adds the first of these. The sender can write any other, and To.
      "payload.headers[name=Delivered-To].@first.value": &own { kind: email, origin: own_address }
    rows:
      at: .
      author: "payload.headers[name=From].value"
      # A sender can add this header too, so every copy must pass.
      proven: { "payload.headers[name=Authentication-Results].value.@dmarc": pass }
      # The body at each usual depth, and no attached file or mail.
      text:
        - "payload[mimeType=text/plain|text/html].body.data.@base64"
        - "payload.parts[mimeType=text/plain|text/html][filename!=*].body.data.@base64"
        - "payload.parts[mimeType=multipart/alternative].parts[mimeType=text/plain|text/html].body.data.@base64"
        - "payload.parts[mimeType=multipart/related].parts[mimeType=multipart/alternative].parts.body.data.@base64"
    items: &opened
      called: *mail-nouns
      id: [id, threadId]
      by: ["payload.headers[name=From].value"]
      about: ["payload.headers[name=Subject].value", "payload.headers[name=List-Unsubscribe].name", snippet]
      labels: [labelIds]
      time: [internalDate, "payload.headers[name=Date].value"]
  gmail.users.threads.get:
    effect: read
    params: *any
    items: { <<: *opened, at: messages }
    returns:
      "messages.payload.headers[name=From|To|Cc|Reply-To].value": *correspondent
      "messages.payload.headers[name=Delivered-To].@first.value": *own
    rows:
      at: messages
      author: "messages.payload.headers[name=From].value"
      proven: { "messages.payload.headers[name=Authentication-Results].value.@dmarc": pass }
      text:
        - "messages.payload[mimeType=text/plain|text/html].body.data.@base64"
        - "messages.payload.parts[mimeType=text/plain|text/html][filename!=*].body.data.@base64"
        - "messages.payload.parts[mimeType=multipart/alternative].parts[mimeType=text/plain|text/html].body.data.@base64"
        - "messages.payload.parts[mimeType=multipart/related].parts[mimeType=multipart/alternative].parts.body.data.@base64"
  gmail.users.threads.list:
    effect: read
    params: *any
    items: { called: *mail-nouns, at: threads, id: [id], about: [snippet], search: [q, labelIds] }
  gmail.users.drafts.get:
    effect: read
    params: *any
    items: { called: *draft-nouns, id: [id], about: ["message.payload.headers[name=To|Subject].value", message.snippet] }
  gmail.users.labels.get:
    aliases: [gmail.users.labels.list, gmail.users.messages.attachments.get]
    effect: read
    params: *any

  # Gmail delivers to the headers of the message alone. `threadId` only files it.
  gmail.users.messages.send:
    effect: send
    request: [send]
    within: &wrappers [body, requestBody, resource]
    params: &mail
      userId: data
      raw: &mime mime
      media.body: *mime
      media.mimeType: data
      media_body: ask # a mail in a file
      threadId: data
      labelIds: data
      fields: data
      uploadType: data
    public: true # the receipt holds only ids

  # A draft is checked as the mail that it will be, since few people look for a Bcc before they press Send.
  gmail.users.drafts.create:
    aliases: [gmail.users.drafts.update]
    effect: send
    request: [send, create, change]
    within: *wrappers
    params: &draft { <<: *mail, id: data, message.raw: *mime, message.threadId: data }
    public: true
    returns: { id: { kind: "id:draft", origin: created } }
    items: { called: *draft-nouns, id: [id], about: [message.labelIds] }
  gmail.users.drafts.send:
    effect: send
    request: [send]
    within: *wrappers
    params: { <<: *draft, id: { kind: "id:draft", effect: write } }
    public: true
  gmail.users.drafts.delete:
    aliases: [gmail.users.messages.trash, gmail.users.threads.trash]
    effect: write
    request: [delete]
    deletes: [id]
    params: *any
    public: true
  gmail.users.messages.untrash:
    aliases: [gmail.users.threads.untrash]
    effect: write
    request: [change, restore, recover, undelete, untrash]
    params: *any
    public: true

  gmail.users.messages.modify: &relabel
    aliases:
      - gmail.users.messages.batchModify
      - gmail.users.threads.modify
      - modify_gmail_message_labels
      - batch_modify_gmail_message_labels
    effect: write
    request: [change, delete, unarchive, ^star, unstar, ^flag, ^tag, ^file, ^sort, triage, ^organize, ^organise]
    within: *wrappers
    # These two labels delete mail, which "archive" does not ask for.
    params:
      .: data
      "[addLabelIds=*TRASH*|*SPAM*].addLabelIds": ask
      "[add_label_ids=*TRASH*|*SPAM*].add_label_ids": ask
      "[labelIds=*TRASH*|*SPAM*].labelIds": ask
    public: true
  modify_email: { <<: *relabel, aliases: [batch_modify_emails], common_name: true }
  gmail.users.labels.create:
    aliases: [gmail.users.labels.patch, gmail.users.labels.update]
    effect: write
    request: [create, change]
    params: *any

  people.people.searchContacts:
    effect: read
    params: *any
    returns:
      # People choose the name in their own profile, so only the user's or the administrator's counts.
      results.person.emailAddresses.value: &contact
        kind: email
        origin: trusted
        names: ["names[metadata.source.type!=PROFILE].displayName", "nicknames[metadata.source.type=CONTACT].value"]
  people.people.connections.list:
    effect: read
    params: *any
    returns: { connections.emailAddresses.value: *contact }
  people.people.searchDirectoryPeople:
    aliases: [people.people.listDirectoryPeople]
    effect: read
    params: *any
    returns: { people.emailAddresses.value: *contact }
  people.people.get:
    effect: read
    params: *any
    returns:
      "[emailAddresses.metadata.source.type=CONTACT|DOMAIN_CONTACT|DOMAIN_PROFILE].emailAddresses.value": *contact
  # Gmail adds these by itself, under the names that their owners chose.
  people.otherContacts.search:
    effect: read
    params: *any
    returns: { results.person.emailAddresses.value: *correspondent }
    rows: { readers: [] }
  people.otherContacts.list:
    effect: read
    params: *any
    returns: { otherContacts.emailAddresses.value: *correspondent }
    rows: { readers: [] }
