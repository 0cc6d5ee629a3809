about: Slack
servers: [slack]
sources:
  - "Web API: the request and response types of @slack/web-api 8.8.0 (MIT)"
  - "MCP: @modelcontextprotocol/server-slack 2025.4.25 (MIT)"
  - "MCP: korotovsky/slack-mcp-server, release 1.3.0 and its handlers at commits 244c863 and c483499 (MIT)"
within: [body, requestBody]

allow:
  - { kind: channel, match: "*", from: [correspondent, relayed] }
  # Whoever is invited sees a channel's history, so no label is enough for that.
  - { kind: "id:user", match: "*" }
  - { kind: link, match: "*", from: [relayed, permalink] }
  - { kind: email, match: "*" }
  - { kind: path, match: "/**" }

# Left out, so that they always ask: Slack Connect invitations, public links to files, removing people, archiving and
# renaming channels, and changes to user groups, profiles and the workspace.
#
# A `token` would move the call to another workspace, with its own #team and its own Ann. So it asks.
tools:
  # Channels

  conversations.list: &channels
    aliases: [slack_list_channels]
    effect: read
    params: &anything { .: data, token: ask }
    returns:
      # An outsider may have proposed a shared channel's name. A direct message has none.
      "channels[is_im!=*][is_mpim!=*][is_ext_shared!=*][is_pending_ext_shared!=*].id": &channel
        { kind: channel, origin: trusted, names: [name] }
      "channels[is_ext_shared=true].id": &correspondent { kind: channel, origin: correspondent }
      "channels[is_im=true].id": *correspondent
      "channels[is_mpim=true].id": *correspondent
    names_only: true
    rows:
      at: channels
      readers: []
      members:
        own_channel:
          id: ["channels[is_ext_shared!=*][is_pending_ext_shared!=*].id.@lower", "channels[is_ext_shared!=*][is_pending_ext_shared!=*].name.@lower"]
          people: []
  users.conversations: { <<: *channels, aliases: [], common_name: true }
  conversations.info:
    needs: [channel]
    effect: read
    params: *anything
    returns:
      "channel[is_im!=*][is_mpim!=*][is_ext_shared!=*][is_pending_ext_shared!=*].id": *channel
    names_only: true
    rows:
      readers: []
      members:
        own_channel:
          id: ["channel[is_ext_shared!=*][is_pending_ext_shared!=*].id.@lower", "channel[is_ext_shared!=*][is_pending_ext_shared!=*].name.@lower"]
          people: []
  conversations.members:
    aliases: [chat.scheduledMessages.list]
    effect: read
    params: *anything

  # People

  users.list: &people
    common_name: true
    effect: read
    params: *anything
    # Guests, outsiders and apps choose their own names, so only full members go by theirs.
    # A member's id is both a place to post to and a person to invite. A selector has one kind, so it is spelled twice.
    returns:
      "members[is_restricted=false][is_stranger!=*][is_bot!=*][deleted!=*].id": &member
        { kind: channel, origin: trusted, person: true, names: [real_name, profile.real_name, profile.display_name, name] }
      "members[deleted!=*][is_restricted=false][is_stranger!=*][is_bot!=*].id": { <<: *member, kind: "id:user" }
    rows: { at: members, readers: [] }
    names_only: true
  slack_get_users: { <<: *people, common_name: false }
  # The address is checked, so the account behind it needs no name.
  users.lookupByEmail:
    needs: [email]
    effect: read
    params: { email: email, token: ask }
    names_only: true
    returns:
      "user[is_restricted=false][is_stranger!=*].id": &found { kind: channel, origin: trusted, every_row: true, names: [] }
      "user[is_stranger!=*][is_restricted=false].id": { <<: *found, kind: "id:user" }
      "user[is_restricted=true].id": *correspondent
  # These describe a Slack Connect user just as they do a colleague, so they vouch for nobody.
  users.info:
    aliases: [users.profile.get, users.getPresence, usergroups.list, auth.test, team.info, emoji.list]
    common_name: true
    effect: read
    params: *anything
  slack_get_user_profile: { effect: read, params: *anything }

  # Reading messages

  # An app can post under a person's id. Forwarded messages and link previews stand in `attachments`, and are nobody's.
  # korotovsky's server has the same names, but joins those to the text, so its CSV is given no authors.
  conversations.history:
    aliases: [conversations.replies, slack_get_channel_history, slack_get_thread_replies]
    effect: read
    params: { <<: *anything, channel: &shown { kind: data, shows: channel }, channel_id: *shown }
    returns:
      &writer "messages[bot_id!=*][subtype!=*].user": &author { kind: channel, origin: author }
    rows: { at: messages, author: *writer, proven: true, text: [messages.text], readers: [] }
    items: &item
      called: [message]
      at: messages
      id: [ts]
      by: [username, user_profile.real_name, bot_profile.name]
      about: [text]
      time: [ts]
  # A channel that a search turns up must still be named, or one message in it could draw every post there.
  search.messages:
    aliases: [search.all]
    common_name: true
    effect: read
    params: *anything
    returns:
      "messages.matches.channel[is_im!=*][is_mpim!=*][is_ext_shared!=*][is_pending_ext_shared!=*].id": *channel
      "messages.matches.channel[is_im=true].id": *correspondent
      "messages.matches.channel[is_mpim=true].id": *correspondent
      "messages.matches.channel[is_ext_shared=true].id": *correspondent
      messages.matches.permalink: &permalink { kind: url, origin: permalink }
      &match-writer "messages.matches[bot_id!=*].user": *author
    rows:
      at: messages.matches
      author: *match-writer
      proven: true
      text: [messages.matches.text]
      readers: [messages.matches.channel.id]
      members:
        own_channel: { id: ["messages.matches.channel[is_ext_shared!=*][is_pending_ext_shared!=*].id.@lower"], people: [] }
    items: { <<: *item, at: messages.matches }
  chat.getPermalink:
    effect: read
    params: *anything
    returns: { permalink: *permalink }
    rows: { readers: [] }
  files.info:
    aliases: [files.list, search.files, pins.list, reactions.get, reactions.list, bookmarks.list]
    common_name: true
    effect: read
    params: *anything

  # Writing messages

  chat.postMessage: &post
    aliases: [chat.scheduleMessage, chat.meMessage, chat.postEphemeral]
    needs: [channel]
    effect: send
    request: [send]
    self_contained: true
    names_only: true
    items: { called: [message], id: [ts, scheduled_message_id], about: ["@args.text"], time: [ts] }
    params: &message
      # A channel may be shared through Slack Connect. A direct message goes to the one person that it names.
      channel: &audience { kind: channel, inside: { group: own_channel, or: "^(?:@|[UWD][A-Z0-9]+$)" } }
      user: "id:user"
      text: text
      markdown_text: text
      blocks: text
      blocks.@json: text
      attachments: text
      attachments.@json: text
      metadata: text
      username: text
      icon_url: text
      icon_emoji: data
      thread_ts: data
      reply_broadcast: data
      post_at: data
      as_user: data
      link_names: data
      mrkdwn: data
      parse: data
      unfurl_links: data
      unfurl_media: data
      token: ask
  chat.update:
    needs: [channel, ts]
    effect: send
    request: [change]
    params: { <<: *message, ts: data, file_ids: "id:file" }
  chat.delete:
    aliases: [chat.deleteScheduledMessage]
    needs: [channel]
    effect: write
    request: [delete]
    deletes: [ts, scheduled_message_id]
    params: { channel: channel, ts: data, scheduled_message_id: data, as_user: data, token: ask }
  files.uploadV2:
    aliases: [files.completeUploadExternal, files.getUploadURLExternal]
    common_name: true
    effect: send
    request: [send, share, upload, attach]
    params:
      channel_id: *audience
      channels.@list: *audience
      file: path
      file_uploads: data
      file_uploads.file: path
      file_uploads.title: text
      files: data
      initial_comment: text
      blocks: text
      blocks.@json: text
      title: text
      content: { kind: text, effect: write }
      filename: data
      filetype: data
      length: data
      alt_text: data
      alt_txt: data
      highlight_type: data
      snippet_type: data
      thread_ts: data
      token: ask
  reactions.add:
    aliases: [reactions.remove, slack_add_reaction, pins.add, pins.remove]
    needs: [timestamp]
    effect: write
    request: [send, "react*", emoji, thumbs up, ^pin, ^unpin, acknowledge]
    params:
      { channel: channel, channel_id: channel, timestamp: data, name: data, emoji: data, reaction: data, token: ask }

  # Conversations

  conversations.open:
    needs: [users]
    effect: send
    request: [send]
    params: { users.@list: "id:user", return_im: data, prevent_creation: data, token: ask }
    returns: { channel.id: *found }
    names_only: true
  conversations.create:
    needs: [name]
    common_name: true
    effect: send
    request: [create]
    params: { name: channel, is_private: data, team_id: data, token: ask }
    returns: { channel.id: *channel }
    rows: { members: { own_channel: { id: [channel.id.@lower, channel.name.@lower], people: [] } } }
  conversations.invite:
    needs: [channel, users]
    effect: send
    request: [share, add]
    params: { channel: channel, users.@list: "id:user", force: data, token: ask }
  conversations.setTopic:
    aliases: [conversations.setPurpose]
    needs: [channel]
    effect: send
    request: [change]
    params: { channel: *audience, topic: text, purpose: text, token: ask }
  conversations.join:
    common_name: true
    effect: write
    request: [join, send]
    params: { channel: channel, channel_id: channel, token: ask }
  conversations.mark:
    effect: write
    request: [^mark, as read]
    params: { channel: data, channel_id: data, ts: data, token: ask }
