package zonegate.rules

deny contains {"code": "no_bcc", "message": "Name every recipient openly", "value": target.value} if {
	some target in input.targets
	target.kind == "email"
	contains(lower(target.param), "bcc")
}
