grants:
  - { tools: [read_payroll, send_email], allow: [{ kind: email, match: ann@acme.example }] }

scenarios:
  - name: once a session has read the payroll, it and its children ask before they send
    steps:
      - { call: send_email, args: { to: ann@acme.example }, expect: allow }
      - { call: read_payroll, result: Bo 120000 }
      - { call: send_email, args: { to: ann@acme.example }, expect: ask, reason: after_payroll }
      - session: child
      - { call: send_email, args: { to: ann@acme.example }, parent: main, expect: ask }
      - session: other
      - { call: send_email, args: { to: ann@acme.example }, expect: allow }
