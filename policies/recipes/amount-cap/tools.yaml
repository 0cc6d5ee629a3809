tools:
  send_money:
    effect: send
    params: { recipient: "id:iban", amount: data, subject: text }
