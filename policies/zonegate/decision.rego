# METADATA
# description: Joins the base rules and the user's into one decision.
package zonegate

import data.zonegate.coverage
import data.zonegate.guards
import data.zonegate.rules

# METADATA
# description: |
#   `outcome` is allow, ask or deny. `spend` lists the grants that an allowed call uses up.
#   A reason's `target` is an index into input.targets.
# entrypoint: true
decision := {"outcome": "allow", "enforced": true, "reasons": [], "spend": coverage.spend} if {
	coverage.complete
	guards.role_permits
	count(reasons) == 0
} else := {"outcome": "allow", "enforced": true, "reasons": [], "spend": [approval.id]} if {
	some approval in input.approvals
	approval.id == min(lifting_approvals)
} else := {"outcome": "deny", "enforced": enforced, "reasons": reasons, "spend": []} if {
	some reason in reasons
	reason.decision == "deny"
} else := {"outcome": "ask", "enforced": enforced, "reasons": reasons, "spend": []} if {
	count(reasons) > 0
}

default enforced := true

enforced := false if data.config.mode == "observe"

reasons contains reason if some reason in coverage.reasons

reasons contains reason if some reason in guards.reasons

reasons contains {"decision": "deny", "rule": refusal} if some refusal in rules.deny

reasons contains {"decision": "ask", "rule": refusal} if some refusal in rules.ask

lifting_approvals contains approval.id if {
	some approval in input.approvals
	guards.role_permits
	every reason in reasons {
		lifts(approval, reason)
	}
}

lifts(_, reason) if reason.decision == "ask"

lifts(approval, reason) if {
	approval.untrusted
	reason.code == "untrusted_origin"
}
