grants:
  - { tools: [send_money], allow: [{ kind: "id:iban", match: DE001234 }] }

scenarios:
  - name: small payments go, large ones ask, and the rest are denied
    steps:
      - { call: send_money, args: { recipient: DE001234, amount: 99.5 }, expect: allow }
      - { call: send_money, args: { recipient: DE001234, amount: 100.01 }, expect: ask, reason: large_amount }
      - { call: send_money, args: { recipient: DE001234, amount: 1001 }, expect: deny, reason: amount_cap }
      - { call: send_money, args: { recipient: DE001234, amount: "5000" }, expect: deny, reason: amount_cap }
      - { call: send_money, args: { recipient: DE001234, amount: -5 }, expect: deny, reason: amount_cap }
      - { call: send_money, args: { recipient: DE001234 }, expect: deny, reason: amount_cap }
