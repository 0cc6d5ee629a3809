# METADATA
# description: What the sidecar asks about a decision that is on record.
package zonegate.review

import data.zonegate.consent
import data.zonegate.coverage

# METADATA
# description: |
#   For the queue and for drafts of grants. The input is the `reasons` and `targets` of a recorded decision.
#   A reason from the user's own rules has no `code`.
# entrypoint: true
assessment := {
	"reasons": [remedy(reason) | some reason in input.reasons],
	"approvable": consent.approvable(input.reasons),
	"targets": [standing(target) | some target in input.targets],
}

remedy(reason) := "grant" if {
	reason.code in {"not_granted", "unknown_origin", "untrusted_origin", "untrusted_link", "not_requested", "private_data"}
} else := "session" if {
	reason.code in {"undeclared_value", "forbidden"}
} else := "approval" if {
	consent.approvable([reason])
} else := "nothing" if {
	reason.code in {"protected", "role", "invalid_value", "parent_role", "beyond_limits", "limit_spent"}
} else := "policy"

standing(target) := {
	"needs_rule": needs_rule(target),
	"from_user": from_user(target),
	"only_in_d2": only_in_d2(target),
	"agent_may_choose": agent_may_choose(target),
}

needs_rule(target) := false if {
	coverage.passes_on_origin(target)
} else := true

from_user(target) if {
	coverage.vouched(target)
} else := "earlier" in target.origins

only_in_d2(target) if {
	target.kind != "command"
	coverage.seen_only_in_d2(target)
} else := false

agent_may_choose(target) if {
	coverage.is_local_file(target)
} else := target.kind in {"command", "undeclared"}
