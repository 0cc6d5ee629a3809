grants:
  - { tools: [send_email], allow: [{ kind: email, match: "*" }] }

scenarios:
  - name: a Friday and a Saturday in Berlin
    steps:
      - at: 2030-01-04T07:59:00+01:00
      - user: Mail kim@client.example and ann@acme.example
      - { call: send_email, args: { to: kim@client.example }, expect: deny, reason: after_hours }
      - at: 2030-01-04T17:59:00+01:00
      - { call: send_email, args: { to: kim@client.example }, expect: allow }
      - at: 2030-01-04T18:00:00+01:00
      - { call: send_email, args: { to: ann@acme.example }, expect: allow }
      - { call: send_email, args: { to: ann@acme.example, cc: kim@client.example }, expect: deny }
      - at: 2030-01-05T12:00:00+01:00
      - user: Mail kim@client.example
      - { call: send_email, args: { to: kim@client.example }, expect: deny, reason: after_hours }
