package zonegate.rules

most := {"minute": 3, "hour": 20, "day": 100}

deny contains {"code": "rate_limit", "message": sprintf("At most %d mails per %s", [limit, span])} if {
	input.call.tool == "send_email"
	some span, limit in most
	input.counts[span] >= limit
}
