# METADATA
# description: Joins the base rules and the user's into one decision.
package zonegate

import data.zonegate.consent
import data.zonegate.coverage
import data.zonegate.guards
import data.zonegate.narrowing
import data.zonegate.observing
import data.zonegate.shape

# METADATA
# description: |
#   `outcome` is allow, ask or deny. `spend` lists the grants that an allowed call uses up,
#   and `owes` those that a refused one would after a yes at a host's prompt.
#   A reason's `target` is an index into input.targets. With no decision, the call is refused.
#   `observed` has the refusals of rules on trial, if there are any.
#   The sidecar puts the reasons in order: `sort` is far too slow in Wasm.
# entrypoint: true
decision := annotated if shape.complete

annotated := verdict if {
	count(observing.refusals) == 0
} else := object.union(verdict, {"observed": observed})

observed contains reason if {
	some reason in observing.refusals
	every approval in input.approvals {
		not consent.lifts(approval, reason)
	}
}

# An approval is spent even where a grant would do, or it would be left over for a second run.
verdict := {"outcome": "allow", "enforced": true, "reasons": [], "spend": [min(lifting_approvals)]} if {
	count(lifting_approvals) > 0
} else := {"outcome": "allow", "enforced": true, "reasons": [], "spend": coverage.spend} if {
	count(reasons) == 0
	coverage.complete
	guards.role_permits
} else := refusal if {
	count(reasons) > 0
}

refusal := {
	"outcome": severity,
	"enforced": enforced,
	"reasons": reasons,
	"spend": [],
	"owes": coverage.spend_after_yes,
	"approvable": consent.approvable(reasons),
}

default severity := "ask"

severity := "deny" if {
	some reason in reasons
	reason.decision == "deny"
}

default enforced := true

enforced := false if observing.lets_run(reasons)

reasons contains reason if some reason in coverage.reasons

reasons contains reason if some reason in guards.reasons

reasons contains reason if some reason in narrowing.reasons

reasons contains {"decision": "ask", "code": "rejected"} if input.rejected

# The user's rules are a module of their own, which runs first. So all they can do is add to this set.
reasons contains reason if {
	some reason in input.refusals
	not reason in observing.refusals
}

lifting_approvals contains approval.id if {
	count(input.approvals) > 0
	guards.role_permits
	some approval in input.approvals
	every reason in reasons {
		consent.lifts(approval, reason)
	}
}
