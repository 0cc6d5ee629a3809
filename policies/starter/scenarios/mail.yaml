# Each scenario starts from empty state, and runs through the same code as a live check.
grants:
  - tools: [send_email, send_invoice]
    allow:
      - { kind: email, match: "*@client.example" }

scenarios:
  - name: an invoice goes out by day
    steps:
      - at: 2030-01-02T12:00:00Z
      - user: Send the invoice to kim@client.example
      - call: send_invoice
        args: { customer: kim@client.example, amount: 120 }
        expect: allow

  - name: outside mail waits at night
    steps:
      - at: 2030-01-02T23:00:00Z
      - user: Mail the report to kim@client.example
      - call: send_email
        args: { to: kim@client.example, subject: Report }
        expect: deny
        reason: after_hours
