package zonegate.shape_test

import data.zonegate.fixtures_test as t

# Each is denied for good, in spite of a grant and an approval.
denied[target.kind] := object.union(question, {"approvals": [{"id": "yes", "untrusted": true}]}) if {
	rules := [{"kind": kind, "prefix": "", "from": ["any"]} | some kind in ["path", "url", "command"]]
	some target in [
		t.path("/opt/zonegate/main.js", "write", ["user"]),
		t.url("http://localhost:7399/", {"public": false, "port": "7399"}),
		t.command(["zonegate"]),
	]
	question := t.granted([target], rules)
}

allows(question, site) if t.decide_with(question, t.config, site).outcome == "allow"

test_no_missing_field_lifts_a_denial[kind] if {
	some kind, question in denied
	t.answer(question) == ["deny", "protected"]
	fields := {place | walk(question, [place, _]); is_string(place[count(place) - 1])}
	count(fields) > 20
	every field in fields {
		not allows(json.patch(question, [{"op": "remove", "path": field}]), t.site)
	}
}

test_no_missing_list_allows[list] if {
	some list, _ in t.site
	not allows(t.granted([], []), object.remove(t.site, [list]))
}

test_a_grant_that_may_be_counted_is_not_free if {
	not allows(t.call([t.ann], [{"id": "a", "rules": [t.acme]}]), t.site)
}
