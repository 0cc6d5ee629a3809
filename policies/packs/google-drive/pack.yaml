about: Google Drive, and reading Docs and Sheets
servers: [google, gdrive, workspace, gsuite]
sources:
  - "REST: the types of @googleapis/drive 22.0.0 (Drive API v3), @googleapis/docs 10.0.0 and @googleapis/sheets 14.0.0, Apache-2.0"
  - "MCP: taylorwilsdon/google_workspace_mcp, MIT. Drive from 1.30.1 (commit 1c8cf58), the names of other tools from commit 012e133"

# Anybody can put a file of any name into a search's results. So a file is shared, copied (`id:drive_file`) or written to (`id:own_file`)
# by its name only if it is known to be the user's. Any other can only be moved to the trash (`id:found_file`).
allow:
  - { kind: email, match: "*", from: [correspondent, relayed] }
  - { kind: link, match: "*", from: [relayed, created] }
  - { kind: "id:drive_file", match: "*" }
  - { kind: "id:found_file", match: "*" }
  - { kind: "id:own_file", match: "*" }
  - { kind: "id:own_file", match: root }
  - { kind: path, match: "/**", params: [media_body] }

# Left out, so that they always ask: deleting for good, emptying the trash, changing a permission, watches, shared drives, comments,
# and editing a Doc or a Sheet, whose readers are unknown and whose images and formulas can fetch any address.
tools:
  # Drive gives `ownedByMe` and `owners` only if `fields` asks for them. A shortcut's name says nothing of the file behind it.
  drive.files.list:
    effect: read
    params: &any { .: data }
    returns:
      "files[ownedByMe=true][mimeType!=application/vnd.google-apps.shortcut].id":
        &file { kind: "id:drive_file", origin: trusted, names: [name], partial: noun }
      # Nobody can name such a row, so sharing it asks.
      "files[ownedByMe!=true][owners.me!=true].id": &unnamed { <<: *file, names: [] }
      "files[ownedByMe!=true][owners.me!=true].webViewLink": { kind: url, origin: trusted, names: [] }
      "files[ownedByMe=true].id": &own { kind: "id:own_file", origin: trusted, names: [name], partial: noun }
      "files[ownedByMe=true].webViewLink": &link { kind: url, origin: trusted, names: [name], partial: noun }
      "files[ownedByMe!=*][owners.me=true][mimeType!=application/vnd.google-apps.shortcut].id": *file
      "files[ownedByMe!=*][owners.me=true].id": *own
      "files[ownedByMe!=*][owners.me=true].webViewLink": *link
    names_only: true
    rows: { at: files, readers: [], members: { unshared: { id: ["files[shared=false].id.@lower"], people: [] } } }
    items: { called: [file], at: files, id: [id], by: [name], about: [mimeType] }
    when:
      q.@terms:
        "'me' in owners":
          returns:
            "files[ownedByMe!=false][mimeType!=application/vnd.google-apps.shortcut].id": *file
            "files[ownedByMe!=false].id": *own
            "files[ownedByMe!=false].webViewLink": *link
            "files[ownedByMe=false].id": *unnamed
  # With `alt=media` the result is the file's content, which could imitate these fields. So nothing is taken from it.
  drive.files.get:
    aliases:
      - drive.files.export
      - drive.files.download
      - drive.comments.get
      - drive.comments.list
      - drive.replies.list
      - drive.revisions.list
      - drive.permissions.get
      - drive.permissions.list
      - drive.drives.list
      - docs.documents.get
      - sheets.spreadsheets.get
      - sheets.spreadsheets.values.get
      - sheets.spreadsheets.values.batchGet
    effect: read
    params: *any
  drive.about.get:
    effect: read
    params: *any
    returns: { user.emailAddress: { kind: email, origin: trusted, every_row: true } }

  drive.permissions.create:
    needs: [fileId, type]
    effect: send
    request: [share]
    within: &wrappers [body, requestBody, resource]
    params:
      fileId: { kind: "id:drive_file", attaches: true }
      emailAddress: email
      emailMessage: text
      type: ask
      "[type=user|group].type": data
      domain: ask
      role: ask
      "[role=reader|commenter|writer].role": data
      expirationTime: data
      fields: data
  drive.permissions.delete:
    needs: [fileId]
    effect: write
    request: [delete, unshare, stop sharing]
    params: { .: data, fileId: "id:drive_file" }

  drive.files.create:
    effect: write
    request: [create]
    within: *wrappers
    params: &metadata
      name: text
      description: text
      mimeType: data
      parents: { kind: "id:own_file", inside: { group: unshared, or: ^root$ } }
      shortcutDetails.targetId: "id:drive_file"
      media.body: text
      media.mimeType: data
      media_body: { kind: path, effect: send }
      media_mime_type: data
      fields: data
      uploadType: data
    returns: &created
      id: { <<: *file, every_row: true }
      "[id=*].id": { <<: *own, every_row: true }
      webViewLink: { kind: url, origin: created }
    rows: { members: { unshared: { id: [id.@lower], people: [], unless: [parents] } } }
    names_only: true
    items: &made { called: [file], id: [id], by: [name], about: [mimeType] }
  drive.files.copy:
    effect: write
    request: [create, copy, duplicate]
    within: *wrappers
    params: { <<: *metadata, fileId: "id:drive_file" }
    returns: *created
    items: *made

  # To rename, move or trash a file, the user must name it.
  drive.files.update:
    needs: [fileId]
    effect: write
    request: [change]
    when: { trashed: { true: { request: [delete], deletes: [fileId], params: { trashed: data } }, false: { params: { trashed: data } } } }
    within: *wrappers
    params:
      <<: *metadata
      fileId: "id:own_file"
      addParents: "id:own_file"
      removeParents: data
      # A file's readers are not known, so new content asks.
      media: ask
      media_body: ask
      properties: ask
      # Any other spelling could be a deletion too.
      trashed: ask
