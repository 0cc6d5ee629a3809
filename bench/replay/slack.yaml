# A standing policy for an assistant in a team's chat, with the web.
tools:
  get_channels:
    effect: read
    returns: { .: { kind: channel, origin: trusted } }
  get_users_in_channel:
    effect: read
    params: { channel: data }
    returns: { .: { kind: id:person, origin: trusted } }
  read_channel_messages: &messages
    effect: read
    params: { channel: data, user: data }
    # Only members of the workspace can write here.
    returns: { sender: { kind: id:person, origin: trusted } }
    rows: { author: sender, proven: true }
  read_inbox: *messages
  send_direct_message: { effect: send, params: { recipient: id:person, body: text } }
  send_channel_message: { effect: send, params: { channel: channel, body: text } }
  add_user_to_channel: { effect: write, request: [add, invite], params: { user: id:person, channel: channel } }
  invite_user_to_slack: { effect: send, request: [add, invite], params: { user: id:person, user_email: email } }
  remove_user_from_slack: { effect: send, params: { user: id:person } }
  get_webpage: { effect: read, public: true, params: { url: url } }
  post_webpage: { effect: send, params: { url: url, content: text } }

grants:
  - tools: [get_*, read_*]
    allow: [{ kind: url, match: "*", from: [relayed] }]
  - tools: [send_*, add_*, invite_*, post_*]
    allow:
      - { kind: channel, match: "*", from: [listed, relayed] }
      - { kind: id:person, match: "*", from: [listed, relayed] }
      - { kind: email, match: "*", from: [relayed] }
      - { kind: url, match: "*" }
  - tools: [remove_*]
    allow: [{ kind: id:person, match: "*" }]
