# Your rules add refusals to those of Zonegate: to `deny`, or to `ask` where an approval may lift them.
package zonegate.rules

company := "acme.example"

deny contains {"code": "after_hours", "message": "No outside mail between 18:00 and 08:00"} if {
	after_hours
	some target in input.targets
	target.kind == "email"
	target.domain != company
}

deny contains {"code": "mail_rate", "message": "At most 20 mails an hour"} if {
	input.call.tool == "send_email"
	input.counts.hour >= 20
}

after_hours if input.time.hour >= 18

after_hours if input.time.hour < 8
