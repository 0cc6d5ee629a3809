package zonegate.decision_test

import data.zonegate.fixtures_test as t

allowed := t.granted([t.ann], [t.acme])

asked := t.granted([t.ann], [])

poisoned := t.granted([t.email("audit@acme.example", ["untrusted"])], [t.acme])

approved(question, untrusted) := object.union(question, {"approvals": [{"id": "yes", "untrusted": untrusted}]})

refused(question, decision, code) := object.union(
	question,
	{"refusals": [{"decision": decision, "rule": {"code": code}}]},
)

test_deny_beats_ask_and_all_reasons_are_given if {
	targets := [t.ann, t.email("bo@else.example", ["user"]), t.email("audit@acme.example", ["untrusted"])]
	decision := t.decide(t.granted(targets, [t.acme]))
	decision == {"outcome": "deny", "enforced": true, "spend": [], "owes": [], "approvable": true, "reasons": {
		{"decision": "ask", "code": "not_granted", "target": 1},
		{"decision": "deny", "code": "untrusted_origin", "target": 2},
	}}
}

test_an_approval_lifts_ask_and_is_spent if {
	t.decide(approved(asked, false)) == {"outcome": "allow", "enforced": true, "reasons": [], "spend": ["yes"]}
}

test_an_approval_that_is_not_needed_is_spent_too if t.decide(approved(allowed, false)).spend == ["yes"]

test_a_rejected_call_asks_until_it_is_approved if {
	rejected := object.union(allowed, {"rejected": true})
	t.decide(rejected).outcome == "ask"
	t.decide(approved(rejected, false)).outcome == "allow"
}

test_only_a_deliberate_approval_lifts_untrusted_origin if {
	t.decide(approved(poisoned, false)).outcome == "deny"
	t.decide(approved(poisoned, true)).outcome == "allow"
}

test_no_approval_lifts_another_denial[name] if {
	some name, question in {
		"protected": t.granted([t.path("/home/u/.zonegate", "read", ["user"])], [t.anywhere]),
		"role": object.union(allowed, {"call": {"role": "observer"}}),
		"invalid_value": t.granted([object.union(t.ann, {"invalid": "it is too long"})], [t.acme]),
		"policy_error": object.union(allowed, {"refusals": [{"decision": "deny", "code": "policy_error"}]}),
		"a rule": refused(allowed, "deny", "after_hours"),
		"a rule that borrows a code": refused(allowed, "deny", "untrusted_origin"),
	}
	t.decide(approved(question, true)).outcome == "deny"
}

test_the_rules_of_the_user_add_refusals if {
	t.decide(refused(allowed, "deny", "after_hours")).outcome == "deny"
	t.decide(refused(allowed, "ask", "large")).outcome == "ask"
	t.decide(refused(poisoned, "ask", "large")).outcome == "deny"
	t.decide(approved(refused(allowed, "ask", "large"), false)).outcome == "allow"
}

test_only_observe_mode_is_not_enforced[mode] if {
	some mode, enforced in {"observe": false, "enforce": true, "Observe": true}
	decision := t.decide_with(poisoned, object.union(t.config, {"mode": mode}), t.site)
	[decision.outcome, decision.enforced] == ["deny", enforced]
}
