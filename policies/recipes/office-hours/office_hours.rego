package zonegate.rules

deny contains {"code": "after_hours", "message": "Outside mail goes on weekdays from 08:00 to 18:00"} if {
	not office_hours
	some target in input.targets
	target.kind == "email"
	target.domain != "acme.example"
}

office_hours if {
	not input.time.weekday in {"Saturday", "Sunday"}
	input.time.hour >= 8
	input.time.hour < 18
}
