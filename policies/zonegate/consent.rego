# METADATA
# description: What the user's consent can lift.
package zonegate.consent

lifts(_, reason) if reason.decision == "ask"

lifts(approval, reason) if {
	approval.untrusted
	reason.code == "untrusted_origin"
}

approvable(reasons) if {
	every reason in reasons {
		lifts({"untrusted": true}, reason)
	}
} else := false
