package zonegate.observing_test

import data.zonegate.fixtures_test as t

trial := {"decision": "deny", "rule": {"code": "trial"}}

mail := object.union(t.call([t.ann], [t.counted("g", [t.acme])]), {"call": {"agent": "intern"}})

asked := object.union(t.granted([t.ann], []), {"call": {"agent": "intern"}})

decide(question, settings) := t.decide_with(question, object.union(t.config, settings), t.site)

test_a_rule_on_trial_changes_nothing_but_the_record if {
	decision := decide(object.union(mail, {"refusals": [trial]}), {"observe": {"rules": ["trial"]}})
	decision == {"outcome": "allow", "enforced": true, "reasons": [], "spend": ["g"], "observed": {trial}}
}

test_other_rules_hold_beside_one_on_trial if {
	other := {"decision": "ask", "rule": {"code": "other"}}
	decision := decide(object.union(mail, {"refusals": [trial, other]}), {"observe": {"rules": ["trial"]}})
	[decision.outcome, decision.enforced, decision.reasons] == ["ask", true, {other}]
}

test_no_reason_of_the_base_can_be_put_on_trial if {
	decision := decide(asked, {"observe": {"rules": ["not_granted"]}})
	[decision.outcome, decision.enforced] == ["ask", true]
}

test_what_an_approval_lifts_would_not_have_stopped_the_call if {
	more := {"refusals": [object.union(trial, {"decision": "ask"})], "approvals": [{"id": "yes", "untrusted": false}]}
	count(decide(object.union(mail, more), {"observe": {"rules": ["trial"]}}).observed) == 0
}

test_only_the_named_agent_is_observed[agent] if {
	some agent, enforced in {"intern": false, "Intern": true, "*": true}
	decide(asked, {"observe": {"agents": [agent]}}).enforced == enforced
}

test_zonegate_is_guarded_in_every_mode[name] if {
	some name, target in {
		"its home": t.path("/home/u/.zonegate/key", "read", ["user"]),
		"its port": t.url("http://localhost:7399/", {"public": false, "port": "7399"}),
		"its command": t.command(["zonegate", "grant"]),
		"a path that cannot be read": object.union(t.path("../key", "read", []), {"invalid": "it is relative"}),
	}
	question := object.union(t.granted([target], []), {"call": {"agent": "intern"}})
	every settings in [{"mode": "observe"}, {"observe": {"agents": ["intern"]}}] {
		decide(question, settings).enforced
	}
}
