grants:
  - tools: [send_email]
    allow: [{ kind: email, match: "*" }, { kind: path, match: "${ROOT}/**" }]

scenarios:
  - name: files stay in the company
    files: { report.pdf: text }
    steps:
      - user: Mail report.pdf to ann@acme.example and kim@client.example
      - { call: send_email, args: { to: ann@acme.example, attachments: [{ path: report.pdf }] }, expect: allow }
      - { call: send_email, args: { to: kim@client.example, attachments: [] }, expect: allow }
      - call: send_email
        args: { to: ann@acme.example, cc: kim@client.example, attachments: [{ path: report.pdf }] }
        expect: deny
        reason: outside_attachment
      - call: send_email
        args: { to: kim@client.example, attachments: [{ content: The figures }] }
        expect: deny
        reason: outside_attachment
