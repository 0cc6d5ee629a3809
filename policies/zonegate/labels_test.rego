package zonegate.labels_test

import data.zonegate.fixtures_test as given

stranger := object.union(given.email("eve@other.example", ["correspondent", "untrusted"]), {"unseen": "tool:inbox"})

labelled := {"kind": "email", "prefix": "", "from": ["correspondent"]}

ticket := {"kind": "id:ticket", "value": "7", "param": "id", "effect": "send", "origins": ["lookup"], "unseen": "crm"}

tickets := {"kind": "id:ticket", "prefix": "", "from": ["lookup"]}

with_call(question, facts) := object.union(question, {"call": facts})

unrequested(targets, grants) := with_call(given.call(targets, grants), {"requested": false})

unattended(id, rules) := object.union(given.counted(id, rules), {"unattended": true})

test_a_stranger_gets_nothing_that_they_could_not_see if {
	given.answer(given.granted([stranger], [labelled])) == ["ask", "private_data"]
	given.answer(given.granted([object.remove(stranger, ["unseen"])], [labelled])) == ["allow"]
	given.answer(given.granted([object.union(stranger, {"known": true})], [labelled])) == ["allow"]
}

test_a_file_that_the_user_did_not_name_is_private if {
	targets := [object.remove(stranger, ["unseen"]), given.path("/w/a", "send", ["agent"])]
	given.answer(given.granted(targets, [labelled, given.anywhere])) == ["ask", "private_data"]
}

test_a_thing_is_a_recipient_only_if_text_goes_to_it if {
	question := given.granted([ticket], [tickets])
	given.answer(question) == ["allow"]
	given.answer(with_call(question, {"carries_text": true})) == ["ask", "private_data"]
}

test_a_label_and_a_call_with_no_destination_need_a_request if {
	every targets in [[], [ticket], [given.undeclared(["user"])]] {
		given.answer(unrequested(targets, [given.grant("g", [tickets])])) == ["ask", "not_requested"]
	}
}

test_what_the_user_named_or_a_rule_takes_from_anywhere_needs_none if {
	given.answer(unrequested([given.ann], [given.grant("g", [labelled])])) == ["allow"]
	given.answer(unrequested([stranger], [given.grant("g", [object.union(labelled, {"from": ["any"]})])])) == ["allow"]
}

test_the_unattended_grant_is_the_one_that_is_spent if {
	every targets in [[], [ticket]] {
		given.decide(unrequested(targets, [given.grant("g", [tickets]), unattended("u", [tickets])])).spend == ["u"]
	}
}
