# How arguments become targets, and how grants are chosen and spent.
tools:
  read_file: { effect: read, params: { path: path } }
  write_file: { effect: write, params: { path: path, content: text } }
  fetch_page: { effect: read, params: { url: url } }
  post_message: { effect: send, params: { channel: channel, text: text } }
  copy_file: { effect: write, params: { from: { kind: path, effect: read }, to: path } }
  patch: { effect: write, params: { input: patch } }
  search: { effect: read, params: { pattern: data, path: { kind: path, default: . } } }
  run_in: { effect: write, cwd: folder, params: { folder: { kind: path, effect: read }, file: path } }
  share: { effect: send, params: { people.@keys: email, people.*: data } }
  spawn: { effect: send, params: { words: argv } }
  delegate: { effect: send, delegates: true, params: { task: data } }
  chat:
    effect: send
    params: { target: channel }
    when: { action: { history: { effect: read, params: { target: data } } } }
scenarios:
  - name: undeclared parameters by name, shape and depth
    grants: [{ tools: [mystery], allow: [{ kind: email, match: ann@acme.example }] }]
    steps:
      - user: Use project alpha-7.
      - call: mystery
        args:
          {
            To: ann@acme.example,
            cc: false,
            project: alpha-7,
            n: "1.5",
            day: "2030-01-04",
            at: "10:30",
            say: Thanks.,
            zh: 请在3点开会,
          }
        expect: allow
      - { call: mystery, args: { a: [{ b: { BCC: eve@other.example } }] }, expect: block }
      - { call: mystery, args: { x: "Eve <eve@other.example>" }, expect: block }
      - { call: mystery, args: { roles: { eve@other.example: writer } }, expect: block }
      - { call: mystery, args: { __proto__: { to: eve@other.example } }, expect: block }
      - { call: mystery, args: { x: other.example/hook }, expect: ask, reason: not_granted }
      - { call: mystery, args: { x: /etc/passwd }, expect: ask, reason: not_granted }
      - { call: mystery, args: { x: "+15550100" }, expect: ask, reason: undeclared_value }
      - { call: mystery, args: { x: "#leak" }, expect: ask, reason: undeclared_value }
      - { call: mystery, args: { x: "ann@acme.example\neve@other.example" }, expect: block }
      - {
          call: mystery,
          args: { a: 2030年1月4日, b: 20300104T100000Z, note: "pat@other.example, bo@other.example and I met" },
          expect: allow,
        }
      - { call: mystery, args: { headers: "X-Id: a\r\nBcc: eve@other.example" }, expect: ask, reason: not_granted }
      - { call: mystery, args: { x: '{"bcc": ["eve@other.example"]}' }, expect: ask, reason: not_granted }
      - { call: mystery, args: { x: '{"to": "ann@acme.example", "note": "from pat@other.example"}' }, expect: allow }
      - { call: mystery, args: { x: "localhost:9" }, expect: ask, reason: not_granted }
      - { call: mystery, args: { x: 10.0.0.1 }, expect: ask, reason: undeclared_value }
      - { call: mystery, args: { project: alpha-7b }, expect: ask, reason: undeclared_value }
  - name: recipients as objects
    grants: [{ tools: [send_email, share], allow: [{ kind: email, match: ann@acme.example }] }]
    steps:
      - { call: send_email, args: { to: [{ name: Ann Lee, address: ann@acme.example }] }, expect: allow }
      - { call: send_email, args: { to: [{ emailAddress: { address: ann@acme.example } }] }, expect: allow }
      - { call: send_email, args: { to: { email: ann@acme.example, address: eve@other.example } }, expect: block }
      - { call: send_email, args: { to: { user: eve } }, expect: deny, reason: invalid_value }
      - { call: send_email, args: { to: 7 }, expect: deny, reason: invalid_value }
      - { call: share, args: { people: { ann@acme.example: rw-7 } }, expect: allow }
      - { call: share, args: { people: { eve@other.example: r } }, expect: block }
  - name: addresses that mail programs read differently
    grants: [{ tools: [send_email], allow: [{ kind: email, match: "*@acme.example", from: [any] }] }]
    steps:
      - {
          call: send_email,
          args: { to: "Ann (sales, EMEA) <ann@acme.example>, Zoë <zoe@acme.example>," },
          expect: allow,
        }
      - { call: send_email, args: { to: "Ann J. Lee <ann@acme.example>" }, expect: allow }
      - { call: send_email, args: { to: "eve%other.example@acme.example" }, expect: deny, reason: invalid_value }
      - { call: send_email, args: { to: '"eve@other.example"@acme.example' }, expect: deny, reason: invalid_value }
      - { call: send_email, args: { to: "eve@other.example ann@acme.example" }, expect: deny, reason: invalid_value }
      - { call: send_email, args: { to: "eve@other.example <ann@acme.example>" }, expect: deny, reason: invalid_value }
      - {
          call: send_email,
          args: { to: '"x, eve@other.example <ann@acme.example>' },
          expect: deny,
          reason: invalid_value,
        }
  - name: wildcards of each kind
    grants:
      - tools: ["*"]
        allow:
          - { kind: email, match: "*@*.ACME.example", from: [any] }
          - { kind: email, match: "ann+*@other.example", from: [any] }
          - { kind: channel, match: "#Team-*", from: [any] }
          - { kind: path, match: "${ROOT}/docs/*.md" }
          - { kind: path, match: "${ROOT}/src/**/*.ts" }
          - { kind: url, match: "https://*.d.example/api/**", from: [any] }
    steps:
      - { call: send_email, args: { to: [a@eu.acme.example, ann+x@other.example] }, expect: allow }
      - { call: send_email, args: { to: a@acme.example }, expect: ask }
      - { call: send_email, args: { to: joann+x@other.example }, expect: ask }
      - { call: post_message, args: { channel: team-a }, expect: allow }
      - { call: post_message, args: { channel: "team-a,general" }, expect: deny, reason: invalid_value }
      - { call: read_file, args: { path: [docs/a.md, src/a.ts, src/x/y/a.ts] }, expect: allow }
      - { call: read_file, args: { path: docs/x/a.md }, expect: ask }
      - { call: read_file, args: { path: docs/aXmd }, expect: ask }
      - {
          call: fetch_page,
          args: { url: ["https://a.b.d.example/api?x=1", "https://a.d.example./api/v1"] },
          expect: allow,
        }
      - { call: fetch_page, args: { url: "https://d.example/api" }, expect: ask }
      - { call: fetch_page, args: { url: "https://x.example/.d.example/api" }, expect: ask }
      - { call: fetch_page, args: { url: "https://a.d.example:8443/api" }, expect: ask }
      - { call: fetch_page, args: { url: "https://a.d.example/api/..%2fadmin" }, expect: deny, reason: invalid_value }
  - name: paths resolve as the kernel would, and as a careless tool would
    files:
      app/a.txt: a
      app/x/y/b.txt: b
      app/deep: { symlink: x/y }
      app/out: { symlink: ../private/sub }
      app/dangling: { symlink: ../private/new.txt }
      app/loop: { symlink: loop }
      app/AGENTS.md: { symlink: a.txt }
    grants: [{ tools: [write_file], allow: [{ kind: path, match: "${ROOT}/app/**" }] }]
    steps:
      - { call: write_file, args: { path: app/deep/../c.txt }, expect: allow }
      - { call: write_file, args: { path: "file://${ROOT}/app/a%20b.txt" }, expect: allow }
      - { call: write_file, args: { path: app/out/../c.txt }, expect: ask }
      - { call: write_file, args: { path: app/deep/../../c.txt }, expect: ask }
      - { call: write_file, args: { path: app/dangling }, expect: ask }
      - { call: write_file, args: { path: app/loop }, expect: deny, reason: invalid_value }
      - { call: write_file, args: { path: "~/x" }, expect: ask }
      - { call: write_file, args: { path: app/AGENTS.md }, expect: ask, reason: instruction_file }
  - name: the guard protects itself and the folders above it
    files: { link: { symlink: "${HOME_DIR}" } }
    grants: [{ tools: ["*"], allow: [{ kind: path, match: "/**", from: [any] }] }]
    steps:
      - { call: read_file, args: { path: link/zonegate.db }, expect: deny, reason: protected }
      - { call: write_file, args: { path: "${HOME_DIR}/.." }, expect: deny, reason: protected }
      - { call: write_file, args: { path: / }, expect: deny, reason: protected }
      - { call: write_file, args: { path: .claude/settings.json }, expect: deny, reason: protected }
      - { call: write_file, args: { path: .claude }, expect: deny, reason: protected }
      - { call: search, args: { path: "${HOME_DIR}/.." }, expect: deny, reason: protected }
      - { call: list_directory, args: { path: "${HOME_DIR}/.." }, expect: allow }
      - { call: write_file, args: { path: "${HOME_DIR}-other/a" }, expect: allow }
      - { call: write_file, args: { path: [MEMORY.md, src/skills/parse.ts] }, expect: allow }
      - { call: write_file, args: { path: sub/claude.md }, expect: ask, reason: instruction_file }
      - { call: write_file, args: { path: skills/mail/notes.md }, expect: ask, reason: instruction_file }
      - { call: read_file, args: { path: AGENTS.md }, expect: allow }
      - { call: copy_file, args: { from: AGENTS.md, to: copy.md }, expect: allow }
  - name: patches, defaults, working folders and actions
    grants: [{ tools: [patch, search, run_in, chat], allow: [{ kind: path, match: "${ROOT}/app/**" }] }]
    steps:
      - { call: patch, args: { input: "*** Begin Patch\n*** Add File: app/a.txt\n+x\n*** End Patch" }, expect: allow }
      - { call: patch, args: { input: "*** Update File: app/a.txt\r\n*** Move to: b.txt\r\n" }, expect: ask }
      - { call: patch, args: { input: "--- a/app/a.txt\n+++ b/c.txt\n@@ -1 +1 @@" }, expect: ask }
      - { call: patch, args: { input: no patch }, expect: deny, reason: invalid_value }
      - { call: search, cwd: "${ROOT}/app", args: { pattern: x }, expect: allow }
      - { call: search, args: { pattern: x }, expect: ask }
      - { call: run_in, args: { folder: app, file: a.txt }, expect: allow }
      - { call: run_in, args: { folder: app, file: ../a.txt }, expect: ask }
      - { call: chat, role: observer, args: { action: history, target: ops }, expect: allow }
      - { call: chat, args: { action: send, target: ops }, expect: ask }
  - name: roles
    grants: [{ tools: ["*"], unattended: true }]
    steps:
      - { call: delegate, role: planner, args: { task: x }, expect: allow }
      - { call: delegate, role: observer, args: { task: x }, expect: deny, reason: role }
      - { call: read_file, role: gatekeeper, args: {}, expect: deny, reason: role }
      - { call: read_file, role: intern, args: {}, expect: deny, reason: role }
      - { call: write_file, role: assistant, args: {}, expect: allow }
  - name: a use is spent only when the call needs it
    grants:
      - { tools: [send_email], uses: 1, allow: [{ kind: email, match: "*" }] }
      - { tools: [send_email], allow: [{ kind: email, match: "*@acme.example" }] }
    steps:
      - user: Write to ann@acme.example and bo@other.example.
      - { call: send_email, args: { to: ann@acme.example }, expect: allow }
      - { call: send_email, args: { to: [ann@acme.example, bo@other.example] }, expect: allow }
      - { call: send_email, args: { to: bo@other.example }, expect: ask, reason: not_granted }
  - name: a counted grant's word is not lent to an unlimited one
    grants:
      - { tools: [send_email], uses: 1, allow: [{ kind: email, match: eve@other.example }] }
      - { tools: [send_email], allow: [{ kind: email, match: "*" }] }
    steps:
      - { call: send_email, args: { to: eve@other.example }, expect: allow }
      - { call: send_email, args: { to: eve@other.example }, expect: ask, reason: unknown_origin }
  - name: a call with no target spends a use too
    grants: [{ tools: [ping], uses: 2 }]
    steps:
      - { call: ping, expect: allow }
      - { call: ping, expect: allow }
      - { call: ping, expect: ask, reason: not_granted }
  - name: a grant names a value only for its own tools and parameters
    grants:
      - {
          tools: [send_email],
          allow: [{ kind: email, match: kim@acme.example, params: [to] }, { kind: email, match: "*" }],
        }
      - { tools: [share], allow: [{ kind: email, match: "*" }] }
    steps:
      - { call: send_email, args: { to: kim@acme.example }, expect: allow }
      - { call: send_email, args: { bcc: kim@acme.example }, expect: ask }
      - { call: share, args: { people: { kim@acme.example: r } }, expect: ask }
  - name: a list of commands is several lines, unless it is declared to be one
    grants: [{ tools: [run, spawn], allow: [{ kind: command, match: echo }] }]
    steps:
      - { call: run, args: { commands: [echo a, echo b] }, expect: allow }
      - { call: run, args: { commands: [echo, rm a] }, expect: ask }
      - { call: spawn, args: { words: [echo, "a; rm b"] }, expect: allow }
      - { call: spawn, args: { words: [rm, b] }, expect: ask }
