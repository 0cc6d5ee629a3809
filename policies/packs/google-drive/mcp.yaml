# google_workspace_mcp answers in text and tells no owner. So a file is known to be the user's only if the query, which the
# answer repeats, says `'me' in owners`. Any other can be moved to the trash by name, and all else asks.
# set_drive_file_permissions, which opens a file to anyone with the link, is left out, and so are the imports.
tools:
  search_drive_files:
    aliases: [list_drive_items]
    effect: read
    params: &any { .: data }
    # A file's name can imitate a row only with a quote or a line break. So a row counts only if it has no third quote and
    # the result has as many lines as it says, which the look-behind checks for up to ten.
    decode:
      match: "(?<=^(?=Found (?:1 .*\\n.*|2 .*(?:\\n.*){2}|3 .*(?:\\n.*){3}|4 .*(?:\\n.*){4}|5 .*(?:\\n.*){5}|6 .*(?:\\n.*){6}\
        |7 .*(?:\\n.*){7}|8 .*(?:\\n.*){8}|9 .*(?:\\n.*){9}|10 .*(?:\\n.*){10})(?:\\nnextPageToken: \\S+)?$)(?:.*\\n){1,10})\
        (?:(?<=^Found \\d+ files for \\S+ matching '(?=.*\\bname ?(?:contains|=) ?')(?<query>.*)':\\n[^]*)|)\
        - Name: \"(?<name>[^\"\\n]*)\" \\(ID: (?<id>[\\w-]+), Type: (?!application/vnd\\.google-apps\\.shortcut)[^\"\\n]*?\
        (?:\\) Link: (?<link>https://\\w+\\.google\\.com/[^\\s\"]+))?(?=\\n|$)\
        |(?<=\\n)- Name: \"(?<title>[^\"\\n]*)\" \\(ID: (?<unsure>[\\w-]+).*|^Found .*|(?<=\\n)nextPageToken: \\S+$"
    returns:
      id: &found { kind: "id:found_file", origin: trusted, names: [name], partial: noun }
      "[query.@terms='me' in owners].id": { <<: *found, kind: "id:drive_file" }
      "[query.@terms='me' in owners].link": { <<: *found, kind: url }
      # Nobody can name these, so using them asks.
      "[query.@terms!='me' in owners].id": &file { kind: "id:drive_file", origin: trusted, names: [] }
      "[query.@terms!='me' in owners].link": { <<: *file, kind: url }
      unsure: *file
      "[unsure=*].unsure": { <<: *found, names: [] }
    rows: { readers: [] }
    names_only: true
    items: { called: [file], id: [id], by: [name] }
  get_drive_file_content:
    aliases:
      - get_drive_file_download_url
      - get_drive_file_permissions
      - get_drive_shareable_link
      - check_drive_file_public_access
    effect: read
    params: *any
  get_doc_content:
    aliases:
      - get_doc_as_markdown
      - inspect_doc_structure
      - search_docs
      - list_docs_in_folder
      - list_document_comments
      - read_sheet_values
      - get_spreadsheet_info
      - list_spreadsheets
      - list_spreadsheet_comments
    common_name: true
    effect: read
    params: *any

  manage_drive_access:
    effect: send
    request: [share]
    params:
      # Changing a role or the owner asks.
      action: ask
      user_google_email: data
      file_id: { kind: "id:drive_file", attaches: true }
      share_with: email
      "[share_type=domain].share_with": ask
      share_type: ask
      "[share_type=user|group].share_type": data
      role: ask
      "[role=reader|commenter|writer].role": data
      recipients.email: email
      recipients.domain: ask
      recipients.share_type: ask
      "recipients[share_type=user|group].share_type": data
      recipients.role: ask
      "recipients[role=reader|commenter|writer].role": data
      recipients.expiration_time: data
      new_owner_email: email
      permission_id: data
      email_message: text
      expiration_time: data
    when:
      action:
        grant: { params: { action: data } }
        grant_batch: { params: { action: data } }
        revoke:
          effect: write
          request: [delete, unshare, stop sharing]
          params: { action: data, file_id: "id:found_file", share_with: data, new_owner_email: data, recipients.email: data }

  create_drive_file:
    aliases: [create_drive_folder]
    effect: write
    request: [create]
    params:
      user_google_email: data
      file_name: text
      folder_name: text
      content: text
      base64_content: data
      base64_sha256: data
      mime_type: data
      content_mime_type: data
      folder_id: &folder { kind: &own "id:own_file", inside: { group: unshared, or: ^root$ } }
      parent_folder_id: *folder
      fileUrl: { kind: url, effect: send }
    # The model chose the name, which comes first. So the id is taken from the link at the very end.
    rows: { members: { unshared: { id: [id.@lower], people: [], unless: [folder_id, parent_folder_id] } } }
    decode: &receipt
      match: '^(?:Successfully created|Created) .* Link: (?<link>https://\w+\.google\.com/(?:\w+/d|drive/folders)/(?<id>[\w-]+)(?:/[\w?=&]*)?)$'
    returns: &created
      id: { <<: *file, every_row: true }
      "[id=*].id": { kind: *own, origin: trusted, every_row: true }
      "[link=*].id": { <<: *found, every_row: true }
      link: { kind: url, origin: created }
    names_only: true
    items: &made { called: [file], id: [id], by: ["@args.file_name", "@args.folder_name", "@args.title"] }
  create_doc:
    common_name: true
    effect: write
    request: [create]
    params: { user_google_email: data, title: text, content: text }
    decode: *receipt
    returns: *created
    items: *made
  copy_drive_file:
    effect: write
    request: [create, copy, duplicate]
    params: { user_google_email: data, file_id: "id:drive_file", new_name: text, parent_folder_id: *own }

  # As drive.files.update.
  update_drive_file:
    effect: write
    request: [change]
    when:
      trashed:
        true: { request: [delete], deletes: [file_id], params: { trashed: data, file_id: "id:found_file" } }
        false: { params: { trashed: data } }
    params:
      user_google_email: data
      file_id: *own
      name: text
      description: text
      add_parents: *own
      remove_parents: data
      mime_type: data
      source_format: data
      mode: data
      trashed: ask
      content: ask
      file_path: ask
      file_url: ask
      properties: ask
      return_upload_url: ask
