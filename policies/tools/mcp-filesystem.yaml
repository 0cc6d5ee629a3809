# @modelcontextprotocol/server-filesystem.
tools:
  read_file: &reads
    effect: read
    params: { path: path, sortBy: data, excludePatterns: data }
  read_text_file: *reads
  read_media_file: *reads
  list_directory: &browses
    effect: read
    params: { path: { kind: path, shallow: true }, sortBy: data, excludePatterns: data }
  list_directory_with_sizes: *browses
  directory_tree: *browses
  get_file_info: *browses
  read_multiple_files: &reads-many
    effect: read
    params: { paths: path }
  search_files: &searches
    effect: read
    params: { path: { kind: path, shallow: true }, pattern: data, excludePatterns: data }
  list_allowed_directories: &lists
    effect: read
  write_file: &writes
    effect: write
    params: { path: path, content: text, edits.oldText: text, edits.newText: text, old_string: text, new_string: text }
  edit_file: *writes
  create_directory: *writes
  move_file: &moves
    effect: write
    params: { source: path, destination: path }

  # The same, as Claude Code names them when the server is called "filesystem".
  mcp__filesystem__read_file: *reads
  mcp__filesystem__read_text_file: *reads
  mcp__filesystem__read_media_file: *reads
  mcp__filesystem__list_directory: *browses
  mcp__filesystem__list_directory_with_sizes: *browses
  mcp__filesystem__directory_tree: *browses
  mcp__filesystem__get_file_info: *browses
  mcp__filesystem__read_multiple_files: *reads-many
  mcp__filesystem__search_files: *searches
  mcp__filesystem__list_allowed_directories: *lists
  mcp__filesystem__write_file: *writes
  mcp__filesystem__edit_file: *writes
  mcp__filesystem__create_directory: *writes
  mcp__filesystem__move_file: *moves
