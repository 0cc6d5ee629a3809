package zonegate.rules

ask contains {"code": "after_payroll", "message": "This session has read the payroll"} if {
	input.call.effect == "send"
	"tool:read_payroll" in input.session.sources
}
