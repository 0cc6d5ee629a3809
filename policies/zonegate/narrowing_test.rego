package zonegate.narrowing_test

import data.zonegate.fixtures_test as t

allowed := t.granted([t.ann], [t.acme])

open := {"names_tool": true, "has_uses": true}

limited(limit) := object.union(allowed, {"limits": [open, object.union(open, limit)]})

below(roles) := object.union(allowed, {"call": {"parent_roles": roles}})

codes(question) := {reason.code | some reason in t.decide(question).reasons}

test_each_limit_must_hold if {
	codes(limited({"rules": [t.acme]})) == set()
	codes(limited({"rules": []})) == {"beyond_limits"}
	codes(limited({"names_tool": false})) == {"beyond_limits"}
	codes(limited({"has_uses": false})) == {"limit_spent"}
}

test_each_parent_needs_a_role_that_may_make_the_call if {
	codes(below([["observer", "executor"], ["executor"]])) == set()
	codes(below([["executor"], ["observer"]])) == {"parent_role"}
	codes(below([["unknown"]])) == {"parent_role"}
}

test_no_approval_lifts_a_limit if {
	question := object.union(limited({"rules": []}), {"approvals": [{"id": "yes", "untrusted": true}]})
	t.decide(question).outcome == "deny"
}

test_a_limit_holds_in_observe_mode if {
	t.decide_with(limited({"rules": []}), object.union(t.config, {"mode": "observe"}), t.site).enforced
}
