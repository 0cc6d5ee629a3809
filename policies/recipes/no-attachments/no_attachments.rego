package zonegate.rules

deny contains {"code": "outside_attachment", "message": "Files go only to acme.example"} if {
	has_attachment
	some target in input.targets
	target.kind == "email"
	target.domain != "acme.example"
}

has_attachment if {
	some target in input.targets
	target.kind == "path"
	target.effect == "send"
}

# An attachment that is given inline has no path.
has_attachment if not object.get(input.call.args, "attachments", null) in {null, []}
