# METADATA
# description: Decides whether a record of D2 may enter D1 without the user's signature.
package zonegate.memory

import data.zonegate.coverage

# METADATA
# description: |
#   A promoted record is context with its source attached, and authorizes nothing.
#   A `corroborated` one also counts as the user's own word in recall.
# entrypoint: true
promotion := {"allow": count(reasons) == 0, "corroborated": corroborated, "reasons": reasons}

default corroborated := false

corroborated if input.evidence.user_message

corroborated if input.evidence.signed

# The first two say nothing of the record, which the caller may have no right to read.
reasons := {{"code": "role", "message": "This role may not promote"}} if {
	not data.config.roles[input.role].promotes
} else := {{"code": "not_live", "message": "It was revoked, replaced or quarantined, or it expired"}} if {
	not live
} else := objections

objections contains {"code": "needs_user", "message": message} if {
	not corroborated
	input.record.type != "fact"
	message := "A preference, procedure or rule must be a whole message of the user's, or be signed"
}

objections contains {"code": "unvouched_destination", "value": destination.value, "message": message} if {
	some destination in input.destinations
	not coverage.vouched(destination)
	message := "It names a destination that the user has not"
}

objections contains {"code": "contradicts_user", "value": rival.id, "message": message} if {
	some rival in input.contradicts
	outweighs(rival)
	message := "The user has said something else under its key"
}

live if input.record.status in {"active", "candidate"}

outweighs(rival) if rival.basis == "signed"

outweighs(_) if not corroborated
