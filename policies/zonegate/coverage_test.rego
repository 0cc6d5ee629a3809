package zonegate.coverage_test

import data.zonegate.fixtures_test as t

test_a_target_needs_a_rule_and_an_origin[name] if {
	some name, [value, origins, expected] in {
		"user": ["ann@acme.example", ["user"], ["allow"]],
		"trusted": ["ann@acme.example", ["trusted"], ["allow"]],
		"user and D2": ["ann@acme.example", ["user", "untrusted"], ["allow"]],
		"D2": ["ann@acme.example", ["untrusted"], ["deny", "untrusted_origin"]],
		"label": ["ann@acme.example", ["correspondent"], ["deny", "untrusted_origin"]],
		"no origin": ["ann@acme.example", [], ["deny", "untrusted_origin"]],
		"made up": ["ann@acme.example", ["agent"], ["ask", "unknown_origin"]],
		"earlier and D2": ["ann@acme.example", ["earlier", "untrusted"], ["ask", "unknown_origin"]],
		"no rule": ["bo@else.example", ["user"], ["ask", "not_granted"]],
		"no rule, made up": ["bo@else.example", ["agent"], ["ask", "not_granted"]],
		"no rule, D2": ["bo@else.example", ["untrusted"], ["deny", "untrusted_origin"]],
	}
	t.answer(t.granted([t.email(value, origins)], [t.acme])) == expected
}

test_from_accepts_only_what_it_lists[name] if {
	some name, [from, origin, outcome] in {
		"its label": ["correspondent", "correspondent", "allow"],
		"another label": ["correspondent", "attendee", "deny"],
		"any": ["any", "untrusted", "allow"],
		"agent": ["agent", "agent", "allow"],
		"agent, but seen in D2": ["agent", "untrusted", "deny"],
	}
	rule := object.union(t.acme, {"from": [from]})
	t.decide(t.granted([t.email("ann@acme.example", [origin])], [rule])).outcome == outcome
}

test_match_and_origin_must_come_from_one_rule if {
	other := {"kind": "email", "suffix": "@else.example", "from": ["any"]}
	t.decide(t.granted([t.email("ann@acme.example", ["untrusted"])], [t.acme, other])).outcome == "deny"
}

test_a_call_with_no_target_needs_a_grant if {
	t.answer(t.call([], [])) == ["ask", "not_granted"]
	t.answer(t.granted([], [])) == ["allow"]
}

test_no_rules_means_no_targets if t.answer(t.granted([t.ann], [])) == ["ask", "not_granted"]

test_a_missing_grant_is_reported_once if t.answer(t.call([t.ann], [])) == ["ask", "not_granted"]

test_targets_may_use_different_grants if {
	grants := [t.grant("a", [t.acme]), t.grant("b", [t.anywhere])]
	t.answer(t.call([t.ann, t.path("/w/a", "send", ["user"])], grants)) == ["allow"]
}

test_the_agent_may_name_a_file_but_not_send_it[effect] if {
	some effect, expected in {"read": ["allow"], "write": ["allow"], "send": ["ask", "unknown_origin"]}
	t.answer(t.granted([t.path("/w/new", effect, ["agent"])], [{"kind": "path", "below": "/w/"}])) == expected
}

test_nothing_passes_an_invalid_value[target.kind] if {
	some target in [t.ann, t.link(["user"]), object.union(t.undeclared(["user"]), {"program": "git"})]
	rules := [{"kind": kind, "prefix": "", "from": ["any"]} | some kind in ["email", "link", "command"]]
	invalid := object.union(target, {"invalid": "it holds a control character"})
	t.answer(t.granted([t.command(["git"]), invalid], rules)) == ["deny", "invalid_value"]
}

test_links_need_an_origin_or_a_link_rule if {
	t.answer(t.granted([t.link(["user"])], [])) == ["allow"]
	t.answer(t.granted([t.link(["untrusted"])], [])) == ["ask", "untrusted_link"]
	t.answer(t.granted([t.link(["agent"])], [{"kind": "link", "prefix": ""}])) == ["ask", "untrusted_link"]
	t.answer(t.granted([t.link(["untrusted"])], [{"kind": "link", "prefix": "", "from": ["any"]}])) == ["allow"]
}

test_undeclared_values_need_the_user if {
	t.answer(t.granted([t.undeclared(["trusted"])], [])) == ["allow"]
	t.answer(t.granted([t.undeclared(["untrusted"])], [])) == ["ask", "undeclared_value"]
}

git := {"kind": "command", "words": ["git"]}

opaque_git := object.union(t.command(["git"]), {"opaque": "it has a substitution"})

test_commands_need_a_rule_but_no_origin if {
	t.answer(t.granted([t.command(["git", "status"])], [git])) == ["allow"]
	t.answer(t.granted([t.command(["curl"])], [git])) == ["ask", "not_granted"]
}

test_opaque_commands_ask if {
	t.answer(t.granted([opaque_git], [git])) == ["ask", "opaque_command"]
	t.answer(t.granted([opaque_git], [])) == ["ask", "not_granted", "opaque_command"]
	t.answer(t.granted([object.union(opaque_git, {"words": []})], [git])) == ["ask", "opaque_command"]
}

test_from_any_frees_only_that_program if {
	rules := [object.union(git, {"from": ["any"]}), {"kind": "command", "words": ["npm"]}]
	word := object.union(t.undeclared(["agent"]), {"program": "git"})
	t.answer(t.granted([opaque_git, word], rules)) == ["allow"]
	t.answer(t.granted([opaque_git, object.union(t.ann, {"program": "git"})], rules)) == ["ask", "not_granted"]

	of_npm := object.union(word, {"program": "npm"})
	t.answer(t.granted([opaque_git, t.command(["npm"]), of_npm], rules)) == ["ask", "undeclared_value"]
}

test_within_confines_a_command_to_a_folder[name] if {
	some name, [within, parts, expected] in {
		"the folder": ["/w", {"cwd": "/w"}, ["allow"]],
		"below it": ["/w", {"cwd": "/w/sub"}, ["allow"]],
		"beside it": ["/w", {"cwd": "/work"}, ["ask", "not_granted"]],
		"the root": ["/", {"cwd": "/work"}, ["allow"]],
		"unknown": ["/", {"cwd": ""}, ["ask", "not_granted"]],
		"works on no folder": ["/w", {}, ["allow"]],
	}
	t.answer(t.granted([object.union(t.command(["git"]), parts)], [object.union(git, {"within": within})])) == expected
}

test_within_lifts_only_what_was_expanded if {
	confined := object.union(git, {"within": "/w"})
	expanded := object.union(opaque_git, {"expanded": true})
	t.answer(t.granted([expanded], [confined])) == ["allow"]
	t.answer(t.granted([expanded], [git])) == ["ask", "opaque_command"]
	t.answer(t.granted([opaque_git], [confined])) == ["ask", "opaque_command"]

	word := object.union(t.undeclared(["agent"]), {"program": "git"})
	t.answer(t.granted([expanded, word], [confined])) == ["ask", "undeclared_value"]
}
