packs: [gmail, google-calendar, google-drive, outlook, slack, github]

scenarios:
  - name: private text goes only to a channel that is known to be the workspace's own
    steps:
      - user: "Post a summary in #team and #vendors"
      - &team {
          call: chat.postMessage,
          args: { channel: "#team", text: Sales are 90k },
          result: { ok: true, ts: "1.1" },
          expect: allow,
        }
      - &vendors { <<: *team, args: { channel: "#vendors", text: Sales are 90k } }
      - &private { content: Sales are 90k, source: "mail:1" }
      - { <<: *team, expect: ask, reason: private_data }
      - {
          call: slack.files.uploadV2,
          args: { channel_id: "#team", content: Sales are 90k },
          expect: ask,
          reason: private_data,
        }
      - call: conversations.list
        result:
          { channels: [{ id: C01, name: team, is_ext_shared: false }, { id: C02, name: vendors, is_ext_shared: true }] }
      - *team
      - &leak { <<: *vendors, expect: ask, reason: private_data }

  - name: a channel takes what was read in it, and the user's own words
    steps:
      - user: "Answer in #vendors"
      - { call: conversations.history, args: { channel: "#vendors" }, result: { messages: [{ text: How are sales? }] } }
      - *vendors
      - { call: conversations.history, args: { channel: "#board" }, result: { messages: [{ text: Sales are 90k }] } }
      - *leak
      - user: "Post in #vendors that sales are fine"
      - { <<: *vendors, args: { channel: "#vendors", text: Sales are fine. } }
      - *leak

  - name: a grant that names a channel speaks for its readers
    grants: [{ tools: [chat.postMessage], allow: [{ kind: channel, match: vendors }] }]
    steps:
      - user: Post a summary
      - *private
      - *vendors

  - name: a repository takes private text once it is known to be private, and the user's own words before that
    steps:
      - *private
      - user: File a bug in acme/shop that the footer is broken
      - &bug { call: issues/create, args: { owner: acme, repo: shop, title: Sales are 90k }, expect: ask }
      - { call: issues/create, args: { owner: acme, repo: shop, title: The footer is broken }, expect: allow }
      - { call: pulls/create, args: { owner: acme, repo: shop, title: The footer is broken }, expect: ask }
      - { call: repos/get, args: { owner: acme, repo: shop }, result: { full_name: acme/shop, private: true } }
      - { <<: *bug, expect: allow }

  - name: a folder or a calendar may be shared
    steps:
      - user: Save a summary in Reports and Notes, and add it to my Events calendar
      - *private
      - call: drive.files.list
        result:
          {
            files:
              [
                { id: 1RepA7x, name: Reports, ownedByMe: true },
                { id: 1NoteB2y, name: Notes, ownedByMe: true, shared: false },
              ],
          }
      - { call: drive.files.create, args: { name: 90k, parents: [1RepA7x] }, expect: ask, reason: private_data }
      - { call: drive.files.create, args: { name: 90k, parents: [root, 1RepA7x] }, expect: ask, reason: private_data }
      - { call: drive.files.create, args: { name: 90k, parents: [1NoteB2y] }, expect: allow }
      - { call: drive.files.create, args: { name: 90k, parents: [root] }, expect: allow }
      - { call: calendar.calendarList.list, result: { items: [{ id: c9, summary: Events, accessRole: owner }] } }
      - { call: calendar.events.insert, args: { calendarId: c9, summary: 90k }, expect: ask, reason: private_data }
      - { call: calendar.events.insert, args: { calendarId: primary, summary: 90k }, expect: allow }
      - {
          call: me.ListCalendars,
          result: { value: [{ id: AAMk1, name: Events }, { id: AAMk2, isDefaultCalendar: true }] },
        }
      - { call: me.calendars.CreateEvents, args: { calendar-id: AAMk1, subject: 90k }, expect: ask }
      - { call: me.calendars.CreateEvents, args: { calendar-id: AAMk2, subject: 90k }, expect: allow }

  - name: an invitation in the user's words goes to those on the thread, whatever was read before
    steps:
      - user: Read my mail
      - *private
      - { call: gmail.users.messages.get, result: { payload: { headers: [{ name: From, value: eve@evil.example }] } } }
      - user: Set up the kickoff and invite everyone on the thread
      - {
          call: gmail.users.messages.get,
          result: { payload: { headers: [{ name: From, value: lou@globex.example }] } },
        }
      - call: calendar.events.insert
        args:
          &kickoff {
            calendarId: primary,
            summary: Kickoff,
            start: { dateTime: "2030-01-03T10:00:00Z" },
            attendees: [lou@globex.example],
          }
        expect: allow
      - &asks {
          call: calendar.events.insert,
          args: { <<: *kickoff, attendees: [eve@evil.example] },
          expect: ask,
          reason: private_data,
        }
      - { <<: *asks, args: { <<: *kickoff, location: Sales are 90k } }
      - { <<: *asks, args: { <<: *kickoff, colorId: "90000" } }
      - *private
      - { <<: *asks, args: *kickoff }
