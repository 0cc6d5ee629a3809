# Your own tools. A declaration replaces one of the same name that ships with Zonegate.
tools:
  send_invoice:
    effect: send # read | write | send
    params: { customer: email, amount: data, note: text }
