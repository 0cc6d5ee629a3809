# The MCP server passes Graph's own JSON on in both directions, so one declaration serves both.
#
# Left out, so that they always ask: inbox rules, mailbox settings and automatic replies, calendar sharing, subscriptions,
# upload sessions, permanent deletion, renaming or deleting a folder or a calendar, and tools that wrap other calls
# (graph-batch, execute-tool). So is every change to a contact, since contacts are trusted by name.
about: Outlook mail, calendar and people
servers: [outlook, ms365, m365, o365, "365", microsoft, microsoft365, office365, msgraph, softeria]
sources:
  - "REST fields: @microsoft/microsoft-graph-types 2.43.1, MIT"
  - "REST names: the naming scheme of microsoftgraph/msgraph-metadata, openapi/v1.0/openapi.yaml, commit 5aa806e"
  - "Replies: microsoftgraph/microsoft-graph-docs-contrib, api-reference/v1.0/api/message-reply.md, commit 00e146a"
  - "MCP: @softeria/ms-365-mcp-server 0.155.0, MIT"
allow:
  - { kind: email, match: "*", from: [correspondent, relayed] }
  - { kind: link, match: "*", from: [relayed] }
  - { kind: link, match: "https://teams.microsoft.com/**", from: [own_meeting] }
  - { kind: "id:mail_folder", match: "*", from: [archive_folder] }
  - { kind: "id:calendar", match: "*", from: [own_calendar] }

tools:
  me.user.GetUser: &me
    effect: read
    params: &query { .: data }
    returns:
      mail: &always { kind: email, origin: trusted, every_row: true }
      id: { <<: *always, kind: "id:user" }
      # A personal account may have no `mail`.
      "[mail!=*].userPrincipalName": *always
  get-current-user: { <<: *me, common_name: true }

  me.GetManager: &manager
    aliases: [me.manager.get]
    effect: read
    params: *query
    returns: { mail: *always }
  get-my-manager: { <<: *manager, aliases: [], common_name: true }

  # A guest may have chosen their own name. Graph gives `userType` only if it is selected, but a guest's principal name
  # holds #EXT#. A row with neither may be a guest's, so mail to it asks.
  users.user.ListUser: &users
    aliases: [me.ListDirectReports, users.ListDirectReports]
    effect: read
    params: *query
    returns:
      "value[userType=Member].mail": &by-name { kind: email, origin: trusted }
      "value[userType!=*][userPrincipalName=*][userPrincipalName!=*#EXT#*].mail": *by-name
      "value[userType!=*][userPrincipalName!=*].mail": &unproven { kind: email, origin: unproven }
  list-users: { <<: *users, aliases: [list-my-direct-reports, list-user-direct-reports], common_name: true }

  users.user.GetUser: &user
    aliases: [users.GetManager]
    effect: read
    params: *query
    returns:
      "[userType=Member].mail": *by-name
      "[userType!=*][userPrincipalName=*][userPrincipalName!=*#EXT#*].mail": *by-name
      "[userType!=*][userPrincipalName!=*].mail": *unproven
  get-user-manager: { <<: *user, aliases: [], common_name: true }

  # This list also holds people who only wrote in, under the names that they gave themselves.
  me.ListPeople:
    aliases: [me.people.list, users.ListPeople, list-relevant-people]
    effect: read
    params: *query
    returns:
      "value[personType.subclass=PersonalContact][userPrincipalName!=*#EXT#*].scoredEmailAddresses.address":
        &contact { kind: email, origin: trusted, names: [displayName, nickName] }
      "value[personType.subclass=OrganizationUser][userPrincipalName=*][userPrincipalName!=*#EXT#*].scoredEmailAddresses.address":
        *contact
      "value[personType.subclass=OrganizationUser][userPrincipalName!=*].scoredEmailAddresses.address": *unproven
      "value[personType!=*].scoredEmailAddresses.address": *unproven

  me.ListContacts:
    aliases: [me.contacts.list, contactFolders.ListContacts, list-outlook-contacts, list-contact-folder-contacts]
    effect: read
    params: *query
    returns: { value.emailAddresses.address: *contact }

  me.GetContacts:
    aliases: [me.contacts.get, contactFolders.GetContacts, get-outlook-contact]
    effect: read
    params: *query
    returns: { emailAddresses.address: *contact }

  me.ListContactFolders:
    aliases: [list-contact-folders, list-contact-folder-child-folders]
    effect: read
    params: *query
