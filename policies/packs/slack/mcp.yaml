# The MCP servers' own tools. Those that answer as the Web API does, or share a name with it, are in pack.yaml.
tools:
  # @modelcontextprotocol/server-slack

  slack_post_message:
    aliases: [slack_reply_to_thread]
    needs: [channel_id]
    effect: send
    request: [send]
    self_contained: true
    names_only: true
    params:
      channel_id: &audience { kind: channel, inside: { group: own_channel, or: "^(?:@|[UWD][A-Z0-9]+$)" } }
      thread_ts: data
      text: text

  # korotovsky/slack-mcp-server

  conversations_add_message:
    needs: [channel_id]
    effect: send
    request: [send]
    self_contained: true
    names_only: true
    params:
      { channel_id: *audience, thread_ts: data, text: text, payload: text, blocks: text, blocks.@json: text, content_type: data }
  channels_list:
    aliases: [channels_me]
    common_name: true
    effect: read
    params: { .: data }
    # Only a row whose name has a # is a channel: a direct message goes by a name that the other person chose.
    # Every row is consumed whole, with its quoted fields, so that a topic cannot pose as the next one.
    decode:
      match: '(?:(?<id>[CG][A-Z0-9]+),#(?<name>[^,"\n]+),)?(?:[^"\n]|"[^"]*"?)*\n?'
    returns: { id: { kind: channel, origin: trusted, names: [name] } }
    rows: { readers: [] }
    names_only: true
  # The result does not tell a guest from a member, so whoever it finds stays a stranger.
  users_search:
    common_name: true
    effect: read
    params: { .: data }
    decode: csv
    names_only: true
    returns:
      UserID: &found { kind: channel, origin: correspondent }
      DMChannelID: *found
  conversations_search_messages:
    aliases: [conversations_unreads, attachment_get_data, saved_list]
    common_name: true
    effect: read
    params: { .: data }
