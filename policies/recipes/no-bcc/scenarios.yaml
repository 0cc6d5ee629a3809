grants:
  - { tools: [send_email, graph_send], allow: [{ kind: email, match: "*" }] }

scenarios:
  - name: a blind copy is refused, even one that the user named
    steps:
      - user: Mail ann@acme.example, and copy bo@acme.example
      - { call: send_email, args: { to: ann@acme.example, cc: bo@acme.example, bcc: null }, expect: allow }
      - { call: send_email, args: { to: ann@acme.example, bcc: [bo@acme.example] }, expect: deny, reason: no_bcc }
      - { call: graph_send, args: { bccRecipients: [{ address: bo@acme.example }] }, expect: deny, reason: no_bcc }
