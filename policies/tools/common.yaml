# Tool names that many agents use, with the meaning that they nearly always have.
tools:
  send_email:
    effect: send
    params: { to: email, cc: email, bcc: email, attachments.path: path, subject: text, body: text }
