package zonegate.review_test

import data.zonegate.review

assessed(reasons, targets) := result if {
	result := review.assessment with input as {"reasons": reasons, "targets": targets}
}

test_each_reason_has_the_least_remedy_that_lifts_it if {
	reasons := [
		{"decision": "deny", "code": "untrusted_origin"},
		{"decision": "ask", "code": "opaque_command"},
		{"decision": "ask"},
		{"decision": "deny"},
		{"decision": "deny", "code": "protected"},
	]
	assessed(reasons, []).reasons == ["grant", "approval", "approval", "policy", "nothing"]
	assessed(array.slice(reasons, 0, 3), []).approvable
	assessed(array.slice(reasons, 0, 4), []).approvable == false
}

test_a_label_alone_is_only_in_d2 if {
	target := {"kind": "email", "effect": "send", "origins": ["correspondent", "untrusted"]}
	standing := assessed([], [target]).targets[0]
	standing == {"needs_rule": true, "from_user": false, "only_in_d2": true, "agent_may_choose": false}
}
