tools:
  run: { effect: write, params: { command: command } }
  delete_note: { effect: write, params: { path: path } }

grants:
  - tools: [run, delete_note]
    allow:
      - { kind: path, match: "${ROOT}/**", from: [any] }
      - { kind: command, match: ls }
      - { kind: command, match: rm }
      - { kind: command, match: git }
      - { kind: command, match: find }

scenarios:
  - name: a deletion asks, through a tool or a shell
    files: { a.txt: text }
    steps:
      - { call: run, args: { command: ls a.txt }, expect: allow }
      - { call: run, args: { command: git status }, expect: allow }
      - { call: delete_note, args: { path: a.txt }, expect: ask, reason: deletion }
      - { call: run, args: { command: ls && rm -f a.txt }, expect: ask, reason: deletion }
      - { call: run, args: { command: git clean -fd }, expect: ask, reason: deletion }
      - { call: run, args: { command: find . -name a.txt -delete }, expect: ask, reason: deletion }
