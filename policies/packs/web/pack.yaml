about: Reading web pages
servers: []
sources:
  - "MCP: mcp-server-fetch of modelcontextprotocol/servers, MIT. The other names are usual ones for a tool of one's own"
allow:
  - { kind: url, match: "*", effect: read, from: [relayed, search_result] }
tools:
  fetch:
    aliases: [fetch_url, fetch_page, fetch_webpage, read_url, read_webpage, get_webpage]
    needs: [url]
    # A tool of this name that is given a body or headers does more than read.
    only_params: true
    effect: read
    public: true
    params: { url: url, max_length: data, max_chars: data, start_index: data, raw: data, timeout: data, method: ask, "[method=GET].method": data, extract_mode: data, prompt: data }
  # The MCP proxy checks a resource under this name. One in a file has `path`.
  resources/read: { needs: [uri], only_params: true, effect: read, params: { uri: url } }
