tools:
  me.ListMessages:
    aliases: [me.messages.list, me.messages.delta, users.ListMessages, mailFolders.ListMessages, childFolders.ListMessages,
      mailFolder.messages.delta, list-mail-messages, list-mail-folder-messages, list-mail-folder-messages-delta,
      list-shared-mailbox-messages, list-shared-mailbox-folder-messages]
    effect: read
    params: &query { .: data }
    items: &item
      called: [mail, message]
      at: value
      id: [id]
      by: [from.emailAddress.name, from.emailAddress.address]
      about: [subject, bodyPreview]
      labels: [categories]
      time: [receivedDateTime]
    returns:
      value.from.emailAddress.address: &correspondent { kind: email, origin: correspondent }
      value.replyTo.emailAddress.address: *correspondent
      value.toRecipients.emailAddress.address: *correspondent
      value.ccRecipients.emailAddress.address: *correspondent
      value.bccRecipients.emailAddress.address: *correspondent
    rows:
      at: value
      author: value.from.emailAddress.address
      # Graph gives the headers only to a call that selects them. Without them anyone may have written `from`.
      proven:
        - { "value.internetMessageHeaders[name=Authentication-Results].value.@dmarc": pass }
        # Exchange sets this on mail from the same organization, and strips it from any other.
        - { "value.internetMessageHeaders[name=X-MS-Exchange-Organization-AuthAs].value": internal }
      text: [value.uniqueBody.content, value.body.content]
      # Reply-To is no reader. Whoever sets it can put the same address in To or Cc, so then those do not count either.
      readers:
        - value.from.emailAddress.address
        - value[replyTo!=*].toRecipients.emailAddress.address
        - value[replyTo!=*].ccRecipients.emailAddress.address
        - value[replyTo!=*].bccRecipients.emailAddress.address
      # `$select` can hide people, so a row counts only if it shows every field that a group needs.
      members:
        outlook_reply:
          id: ["value[@keys=from][@keys=replyTo].id"]
          people: [value.from.emailAddress.address, value.replyTo.emailAddress.address]
        outlook_reply_all:
          id: ["value[@keys=from][@keys=replyTo][@keys=toRecipients][@keys=ccRecipients].id"]
          people: [value.from.emailAddress.address, value.replyTo.emailAddress.address,
            value.toRecipients.emailAddress.address, value.ccRecipients.emailAddress.address]
        outlook_draft:
          id: ["value[isDraft=true][@keys=toRecipients][@keys=ccRecipients][@keys=bccRecipients].id"]
          people: [value.toRecipients.emailAddress.address, value.ccRecipients.emailAddress.address,
            value.bccRecipients.emailAddress.address]

  me.GetMessages:
    aliases: [me.messages.get, users.GetMessages, mailFolders.GetMessages, childFolders.GetMessages, get-mail-message,
      get-shared-mailbox-message]
    effect: read
    params: *query
    items: { <<: *item, at: . }
    returns: &mail-people
      from.emailAddress.address: *correspondent
      replyTo.emailAddress.address: *correspondent
      toRecipients.emailAddress.address: *correspondent
      ccRecipients.emailAddress.address: *correspondent
      bccRecipients.emailAddress.address: *correspondent
    rows: &mail-row
      author: from.emailAddress.address
      proven:
        - { "internetMessageHeaders[name=Authentication-Results].value.@dmarc": pass }
        - { "internetMessageHeaders[name=X-MS-Exchange-Organization-AuthAs].value": internal }
      text: [uniqueBody.content, body.content]
      readers:
        - from.emailAddress.address
        - "[replyTo!=*].toRecipients.emailAddress.address"
        - "[replyTo!=*].ccRecipients.emailAddress.address"
        - "[replyTo!=*].bccRecipients.emailAddress.address"
      members:
        outlook_reply:
          id: ["[@keys=from][@keys=replyTo].id"]
          people: [from.emailAddress.address, replyTo.emailAddress.address]
        outlook_reply_all:
          id: ["[@keys=from][@keys=replyTo][@keys=toRecipients][@keys=ccRecipients].id"]
          people: [from.emailAddress.address, replyTo.emailAddress.address, toRecipients.emailAddress.address,
            ccRecipients.emailAddress.address]
        outlook_draft:
          id: ["[isDraft=true][@keys=toRecipients][@keys=ccRecipients][@keys=bccRecipients].id"]
          people: [toRecipients.emailAddress.address, ccRecipients.emailAddress.address, bccRecipients.emailAddress.address]

  me.messages.ListAttachments:
    aliases: [me.messages.GetAttachments, me.GetMessagesContent, me.GetMailboxSettings, me.getMailTips,
      me.outlook.ListMasterCategories, list-mail-attachments, get-mail-message-mime, get-mailbox-settings, get-mail-tips,
      list-outlook-categories]
    effect: read
    params: *query
  # How the MCP server reads an attachment. Its `target` is a path within Graph.
  download-bytes: { common_name: true, effect: read, params: *query }

  me.ListMailFolders:
    aliases: [me.mailFolders.list, users.ListMailFolders, mailFolders.ListChildFolders, list-mail-folders, list-mail-child-folders]
    effect: read
    params: *query
    returns:
      "value[displayName!=Deleted Items].id": &folder { kind: "id:mail_folder", origin: trusted, names: [displayName] }
      # A move there is a deletion, so its name is not enough.
      "value[displayName=Deleted Items].id": { <<: *folder, names: [] }
      # In "archive it" the word is a verb, and names no folder.
      "value[displayName=Archive].id": { kind: "id:mail_folder", origin: archive_folder }

  me.sendMail: &send
    aliases: [users.user.sendMail, send-shared-mailbox-mail]
    effect: send
    request: [send]
    within: &within [body, requestBody]
    # The answer is an empty receipt.
    public: true
    params: &send-params
      <<: &call
        userId: data
        mailFolderId: data
        messageId: data
        account: data
        confirm: data
        includeHeaders: data
        excludeResponse: data
        # A body that is no JSON object.
        body: &raw ask
        requestBody: *raw
      body: &mime { kind: mime, effect: send }
      requestBody: *mime
      message.from.emailAddress.address: &sender { kind: sender, effect: send }
      message.sender.emailAddress.address: *sender
      # The mailbox that it is sent from.
      userId: *sender
      saveToSentItems: data
      message.@odata\.type: data
      comment: text
      # To, Cc, Bcc and Reply-To. Without an address, the name is all that can be delivered to.
      "*.emailAddress.address": email
      "*.emailAddress.name": data
      "*.emailAddress[address!=*][Address!=*].name": email
      message.*.emailAddress.address: email
      # By its own name, since a hidden copy never goes to a stranger.
      message.bccRecipients.emailAddress.address: email
      message.*.emailAddress.name: data
      message.*.emailAddress[address!=*][Address!=*].name: email
      message.subject: text
      message.body.content: text
      message.body.contentType: data
      message.importance: data
      message.categories: data
      message.flag: data
      message.internetMessageHeaders: text
      message.attachments[contentBytes=*].*: data
      # Raw MAPI properties can set anything.
      message.singleValueExtendedProperties.id: *raw
      message.multiValueExtendedProperties.id: *raw
  send-mail: { <<: *send, aliases: [], common_name: true, needs: [message] }

  messages.message.reply:
    <<: *send
    aliases: [me.messages.reply, reply-mail-message, reply-shared-mailbox-mail]
    needs: &by-id [messageId]
    params: &reply-params { <<: *send-params, messageId: { kind: data, members: outlook_reply } }

  messages.message.replyAll:
    <<: *send
    aliases: [me.messages.replyAll, reply-all-mail-message, reply-all-shared-mailbox-mail]
    needs: *by-id
    params: &reply-all-params { <<: *send-params, messageId: { kind: data, members: outlook_reply_all } }

  messages.message.forward:
    <<: *send
    aliases: [me.messages.forward, forward-mail-message, forward-shared-mailbox-mail]
    params: &forward-params { <<: *send-params, messageId: { kind: data, attaches: true } }

  messages.message.send:
    <<: *send
    aliases: [me.messages.send, send-draft-message, send-shared-mailbox-draft]
    needs: *by-id
    params: { <<: *call, userId: *sender, messageId: &to-draft { kind: data, members: outlook_draft } }

  # A draft is judged as if it were sent: the session that sends it may not know what the one that wrote it had read.
  me.CreateMessages: &draft
    aliases: [users.CreateMessages, mailFolders.CreateMessages, create-shared-mailbox-draft]
    effect: send
    request: [send, create, ^compose, ^prepare]
    within: *within
    params: &draft-params
      <<: *call
      body: *mime
      requestBody: *mime
      from.emailAddress.address: *sender
      sender.emailAddress.address: *sender
      userId: *sender
      "*.emailAddress.address": &recipient { kind: email, effect: send }
      bccRecipients.emailAddress.address: *recipient
      "*.emailAddress.name": data
      "*.emailAddress[address!=*][Address!=*].name": *recipient
      subject: &sent-text { kind: text, effect: send }
      body.content: *sent-text
      body.contentType: data
      content: *sent-text
      contentType: data
      importance: data
      categories: data
      flag: data
      inferenceClassification: data
      "@odata\\.type": data
      internetMessageHeaders: *sent-text
      attachments[contentBytes=*].*: data
      singleValueExtendedProperties.id: *raw
      multiValueExtendedProperties.id: *raw
    returns: *mail-people
    rows: *mail-row
    items: { called: [draft, mail, message], id: [id], about: [subject, toRecipients.emailAddress.address] }
  create-draft-email: { <<: *draft, aliases: [], needs: [toRecipients] }

  messages.message.createReply: &reply-draft
    <<: *draft
    aliases: [me.messages.createReply, create-shared-mailbox-reply-draft]
    needs: *by-id
    params: *reply-params
  create-reply-draft: { <<: *reply-draft, aliases: [], common_name: true }

  messages.message.createReplyAll: &reply-all-draft
    <<: *draft
    aliases: [me.messages.createReplyAll, create-shared-mailbox-reply-all-draft]
    needs: *by-id
    params: *reply-all-params
  create-reply-all-draft: { <<: *reply-all-draft, aliases: [], common_name: true }

  messages.message.createForward: &forward-draft
    <<: *draft
    aliases: [me.messages.createForward, create-shared-mailbox-forward-draft]
    params: *forward-params
  create-forward-draft: { <<: *forward-draft, aliases: [], common_name: true }

  # Marking a mail tells nobody anything. New text goes to the people whom the draft already has.
  me.UpdateMessages:
    <<: *draft
    aliases: [me.messages.update, users.UpdateMessages, mailFolders.UpdateMessages, update-mail-message,
      update-shared-mailbox-message]
    effect: write
    request: [change, send, ^draft, ^flag, ^unflag, ^tag, categoriz*, categoris*, ^triage]
    needs: *by-id
    params:
      <<: *draft-params
      userId: data
      # Without the result, the draft would have recipients that a later send does not know of. No result fills this group.
      "[@keys=select|$select|prefer].messageId": &unlisted { kind: data, members: outlook_unlisted }
      "[excludeResponse=*][@keys=toRecipients|ccRecipients|bccRecipients].messageId": *unlisted
      "[@keys=subject|body|content|attachments|replyTo|toRecipients|ccRecipients|bccRecipients].messageId": *to-draft

  me.messages.CreateAttachments:
    aliases: [users.messages.CreateAttachments, add-mail-attachment]
    effect: send
    request: [send, create, attach*]
    within: *within
    needs: *by-id
    params:
      <<: *call
      messageId: *to-draft
      "[contentBytes=*].messageId": *to-draft
      "[contentBytes=*].*": data

  messages.message.move:
    aliases: [messages.message.copy, me.messages.move, move-mail-message, copy-mail-message, move-shared-mailbox-message]
    effect: write
    request: [change, ^file, ^put, ^sort, ^copy, ^restore, ^triage, ^tidy, ^clean]
    within: *within
    # Any other folder must be named, since a move to Deleted Items is a deletion.
    params:
      <<: *call
      destinationId: "id:mail_folder"
      "[destinationId=archive|inbox].destinationId": data
      "[DestinationId=archive|inbox].DestinationId": data
    when:
      destinationId: &to-trash { deleteditems: { request: [delete], deletes: [messageId], params: { destinationId: data } } }
      DestinationId: *to-trash
    returns: *mail-people
    rows: *mail-row

  me.CreateMailFolders:
    aliases: [mailFolders.CreateChildFolders, create-mail-folder, create-mail-child-folder]
    effect: write
    request: [create, folder]
    within: *within
    params: { <<: *call, displayName: text }
    returns: { id: *folder }

  me.DeleteMessages:
    aliases: [me.messages.delete, users.DeleteMessages, mailFolders.DeleteMessages, me.messages.DeleteAttachments,
      delete-mail-message, delete-mail-attachment]
    effect: write
    request: [delete]
    deletes: [messageId]
    within: *within
    public: true
    params: { <<: *call, attachmentId: data, If-Match: data }
