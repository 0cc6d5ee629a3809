# METADATA
# description: Decides whether a record of D2 may enter D1 without the user's signature.
package zonegate.memory

import data.zonegate.coverage
import data.zonegate.narrowing

# METADATA
# description: |
#   A promoted record is context with its source attached, and authorizes nothing.
#   A `corroborated` one also counts as the user's own word in recall.
# entrypoint: true
promotion := {"allow": count(reasons) == 0, "corroborated": corroborated, "reasons": reasons}

# METADATA
# description: What a role may do with memory below its parents' roles.
# entrypoint: true
rights := {
	"recalls": [zone | some zone in ["D1", "D2"]; all_may(zone)],
	"writes": all_may("write"),
	"reported": all_may("see_reported"),
}

default all_may(_) := false

all_may(right) if {
	may(data.config.roles[input.role], right)
	every roles in object.get(input, "parent_roles", []) {
		some role in narrowing.handed_down(roles)
		may(data.config.roles[role], right)
	}
}

may(role, zone) if zone in role.recalls

may(role, "write") if role.writes

may(role, "see_reported") if object.get(role, "reported", true)

default corroborated := false

corroborated if input.evidence.user_message

corroborated if input.evidence.signed

# The first three say nothing of the record, which the caller may have no right to read.
reasons := {{"code": "role", "message": "This role may not promote"}} if {
	not promotes([input.role])
} else := {{"code": "parent_role", "message": "The role of a parent session may not promote"}} if {
	some roles in input.parent_roles
	not promotes(narrowing.handed_down(roles))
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

promotes(roles) if {
	some role in roles
	data.config.roles[role].promotes
}

live if input.record.status in {"active", "candidate"}

outweighs(rival) if rival.basis == "signed"

outweighs(_) if not corroborated
