package zonegate.spending_test

import data.zonegate.fixtures_test as t

file := t.path("/w/a", "send", ["user"])

test_a_call_spends_only_what_it_needs[name] if {
	some name, [targets, grants, spent] in {
		"unlimited": [[t.ann], [t.grant("a", [t.acme])], []],
		"counted": [[t.ann], [t.counted("a", [t.acme])], ["a"]],
		"unlimited will do": [[t.ann], [t.counted("a", [t.acme]), t.grant("b", [t.acme])], []],
		"unlimited will not do": [[t.ann], [t.grant("a", []), t.counted("b", [t.acme])], ["b"]],
		"one of two": [[t.ann], [t.counted("a", [t.acme]), t.counted("b", [t.acme])], ["a"]],
		"one for both": [[t.ann, file], [t.counted("a", [t.acme]), t.counted("b", [t.acme, t.anywhere])], ["b"]],
		"one each": [[t.ann, file], [t.counted("a", [t.acme]), t.counted("b", [t.anywhere])], ["a", "b"]],
		"no target": [[], [t.counted("a", [])], ["a"]],
		"no target, unlimited": [[], [t.counted("a", []), t.grant("b", [])], []],
		"only a link": [[t.link(["user"])], [t.counted("a", [])], ["a"]],
	}
	decision := t.decide(t.call(targets, grants))
	[decision.outcome, decision.spend] == ["allow", spent]
}

test_a_refused_call_spends_nothing if {
	decision := t.decide(t.call([t.ann, file], [t.counted("a", [t.acme])]))
	[decision.outcome, decision.spend] == ["ask", []]
}

test_a_counted_grant_pays_for_what_only_it_vouches_for[target.kind] if {
	some target in [t.ann, t.link(["user"]), t.undeclared(["user"])]
	grants := [t.grant("a", [t.acme]), t.counted("b", [{"kind": "email", "equals": t.ann.value}])]
	t.decide(t.call([object.union(target, {"vouched_by": [1]})], grants)).spend == ["b"]
}
