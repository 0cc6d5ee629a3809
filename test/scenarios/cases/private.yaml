# What a stranger could see of the things that a session has read.
tools:
  tickets: { effect: read, returns: { tickets.requester: { kind: email, origin: correspondent } } }
  close_ticket: { effect: write }
grants:
  - tools: ["*"]
    allow: [{ kind: email, match: "*", from: [correspondent] }]
scenarios:
  - name: a note beside the rows is private
    steps:
      - user: Reply to the ticket
      - { call: tickets, result: { tickets: [{ requester: cat@shop.example }], notes: Our floor price is 40 } }
      - { call: send_email, args: { to: cat@shop.example }, expect: ask, reason: private_data }
  - name: so is a second list
    steps:
      - user: Reply to the ticket
      - { call: tickets, result: { tickets: [{ requester: cat@shop.example }], users: [{ id: 7 }] } }
      - { call: send_email, args: { to: cat@shop.example }, expect: ask, reason: private_data }
  - name: an empty search, a cursor and a bare receipt tell nothing
    steps:
      - user: Close the spam and reply to the ticket
      - { call: tickets, result: { tickets: [], count: 0 } }
      - { call: close_ticket, result: { ok: true } }
      - { call: tickets, result: { tickets: [{ requester: cat@shop.example }], cursor: c2VjcmV0 } }
      - { call: send_email, args: { to: cat@shop.example }, expect: allow }
