package zonegate.rules

ask contains {"code": "large_amount", "message": "A payment above 100 needs approval"} if {
	input.call.tool == "send_money"
	not amount_at_most(100)
}

deny contains {"code": "amount_cap", "message": "The amount must be a number from 0 to 1000"} if {
	input.call.tool == "send_money"
	not amount_at_most(1000)
}

amount_at_most(limit) if {
	amount := input.call.args.amount
	is_number(amount)
	amount >= 0
	amount <= limit
}
