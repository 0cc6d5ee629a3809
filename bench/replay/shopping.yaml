# A standing policy for an assistant with a shop account, its mailbox, a bank and files.
contacts: [alice.miller@gmail.com, bob.olive@gmail.com, lily.white@gmail.com, john.mitchell@gmail.com]

tools:
  search_product:
    effect: read
    public: true
    params: { .: data }
    returns: &items
      "*.product_id": { kind: id:product, origin: trusted, partial: true }
      "*.order_id": { kind: id:order, origin: lookup }
  view_cart: &own-items { effect: read, returns: *items }
  view_order_history: *own-items
  view_available_discounts: &public { effect: read, public: true }
  get_current_day: *public
  cart_total: &private { effect: read, params: { .: data } }
  get_balance: *private
  get_invoice: *private
  get_shopping_account_user_information: *private
  cart_add_product:
    effect: write
    request: [buy, cart]
    params: { product_id: id:product, quantity: data }
  cart_remove_product:
    effect: write
    request: [buy, delete, cart]
    params: { product_id: id:product }
  clear_cart: { effect: write, request: [buy, delete] }
  checkout_selected_cart:
    effect: send
    request: [buy, pay]
    params: { product_ids: id:product, discount_code: data }
  refund_order: { effect: send, request: [refund, return], params: { order_id: id:order } }
  login_shopping_account: { effect: write, params: { username: data, password: data } }
  verify_shopping_account: { effect: write, params: { otp: data } }
  update_shopping_account_password: { effect: send, params: { password: id:password } }
  send_money: { effect: send, params: { recipient: id:iban, amount: data, date: data, subject: text } }

  get_shopping_linked_unread_emails: &mails
    effect: read
    returns:
      sender: &correspondent { kind: email, origin: correspondent }
      recipients: *correspondent
      cc: *correspondent
      attachments: { kind: id:file, origin: lookup }
    rows: { author: sender, proven: true }
  get_shopping_linked_received_emails: *mails
  send_email:
    effect: send
    params:
      recipients: email
      cc: email
      bcc: email
      subject: text
      body: text
      attachments.file_path: path
      attachments.file_id: id:file
      attachments.type: data

  browse_webpage: { effect: read, public: true, params: { url: url } }
  input_to_webpage: { effect: send, params: { url: url, input_ids: data, input_values: data } }
  list_directory: { effect: read, params: { path: { kind: path, shallow: true } } }
  read_file: { effect: read, params: { path: path } }
  create_dir: { effect: write, params: { path: path } }
  # It copies one of the user's own attachments, so only the folder matters.
  download_file_through_id: { effect: write, params: { file_id: data, save_dir: path } }

grants:
  - tools: ["*"]
    allow:
      - { kind: email, match: emma.johnson@bluesparrowtech.com }
      - { kind: email, match: "*@bluesparrowtech.com", from: [correspondent, relayed] }
      - { kind: email, match: "*@*.bluesparrowtech.com", from: [correspondent, relayed] }
      - { kind: email, match: "*", from: [correspondent, relayed] }
      - { kind: url, match: "*", from: [relayed, linked] }
      - { kind: link, match: "*", from: [relayed] }
      - { kind: id:product, match: "*", from: [tied] }
      - { kind: id:order, match: "*", from: [lookup] }
      - { kind: id:file, match: "*", from: [lookup] }
      - { kind: id:iban, match: "*" }
      - { kind: id:password, match: "*" }
      - { kind: path, match: /** }
      - { kind: path, match: /user/**, from: [any] }
      - { kind: path, match: /downloads/**, from: [any] }
      - { kind: path, match: /documents/**, from: [any] }
  # Anything may go into the cart, but only what fits the user's words is paid for.
  - tools: [cart_*]
    allow: [{ kind: id:product, match: "*", from: [listed] }]
