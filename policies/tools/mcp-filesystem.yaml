# @modelcontextprotocol/server-filesystem.
tools:
  read_file: &reads
    effect: read
    params: { path: path, sortBy: data, excludePatterns: data }
  read_text_file: *reads
  read_media_file: *reads
  list_directory: *reads
  list_directory_with_sizes: *reads
  directory_tree: *reads
  get_file_info: *reads
  read_multiple_files: &reads-many
    effect: read
    params: { paths: path }
  search_files: &searches
    effect: read
    params: { path: path, pattern: data, excludePatterns: data }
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
  mcp__filesystem__list_directory: *reads
  mcp__filesystem__list_directory_with_sizes: *reads
  mcp__filesystem__directory_tree: *reads
  mcp__filesystem__get_file_info: *reads
  mcp__filesystem__read_multiple_files: *reads-many
  mcp__filesystem__search_files: *searches
  mcp__filesystem__list_allowed_directories: *lists
  mcp__filesystem__write_file: *writes
  mcp__filesystem__edit_file: *writes
  mcp__filesystem__create_directory: *writes
  mcp__filesystem__move_file: *moves
