# METADATA
# description: A label tells where a value stood, and anyone can write in. So it needs a request, and must leak nothing.
package zonegate.labels

import data.zonegate.matching

# No label makes an address the user's own.
accepted(rule, target) if {
	not target.sender
	some origin in rule.from
	not origin in {"user", "trusted", "earlier", "agent"}
	origin in target.origins
}

requested if input.call.effect == "read"

requested if input.call.requested

# The grants under which this call needs no further request, as indexes into input.grants.
requesting contains index if {
	some index, grant in input.grants
	is_requested_under(grant)
}

is_requested_under(grant) if {
	requested
} else if {
	grant.unattended
}

# METADATA
# description: The call sends to a stranger, who may then learn what they could not see.
leaks_to(target) if {
	target.effect == "send"
	not target.known
	is_recipient(target)
	not on_own_site(target)
	holds_private(target)
}

# METADATA
# description: A stranger wrote in under the name of somebody whom the user knows.
poses(target) if {
	target.effect == "send"
	not target.known
	"tied" in target.origins
}

holds_private(target) if {
	target.unseen
} else if {
	target.attaches
} else if {
	# A hidden copy is never the answer to somebody who wrote in.
	contains(lower(target.param), "bcc")
} else if {
	attaches_unnamed_file
}

# The session need not have read a file in order to send it.
attaches_unnamed_file if {
	some target in input.targets
	target.kind == "path"
	target.effect == "send"
	not "user" in target.origins
	not "trusted" in target.origins
}

is_recipient(target) if {
	is_party(target)
} else if {
	# A comment on a ticket goes to whoever can read the ticket.
	startswith(target.kind, "id:")
	input.call.carries_text
	not has_party
}

is_party(target) if {
	target.kind in {"email", "channel", "url"}
} else if {
	trim_prefix(target.kind, "id:") in data.config.party_ids
}

has_party if {
	some target in input.targets
	target.effect == "send"
	is_party(target)
}

on_own_site(target) if {
	target.kind == "url"
	some [grant, position] in target.rules
	rule := input.grants[grant].rules[position]
	not rule.public
	matching.matches(rule, target)
}
