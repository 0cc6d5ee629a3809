grants:
  - { tools: [send_email], allow: [{ kind: email, match: "*" }] }

scenarios:
  - name: the fourth mail in a minute waits
    steps:
      - user: Mail ann@acme.example
      - &mail { call: send_email, args: { to: ann@acme.example }, expect: allow }
      - *mail
      - *mail
      - { <<: *mail, expect: deny, reason: rate_limit }
      - at: 2030-01-01T09:01:01Z
      - *mail
