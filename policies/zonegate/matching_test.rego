package zonegate.matching_test

import data.zonegate.fixtures_test as t
import data.zonegate.matching

file(value) := t.path(value, "read", ["user"])

test_each_test_covers_its_own_and_no_more[name] if {
	some name, [test, covered, other] in {
		"equals": [{"equals": "/w/a"}, file("/w/a"), file("/w/ab")],
		"prefix": [{"prefix": "ann@"}, t.ann, t.email("joann@acme.example", [])],
		"suffix": [{"suffix": "@acme.example"}, t.ann, t.email("ann@sub.acme.example", [])],
		"below": [{"below": "/w/"}, file("/w/a/b"), file("/work")],
		"below, the folder itself": [{"below": "/w/"}, file("/w"), file("/")],
		"below, with a query": [
			{"below": "https://d.example/a/"},
			t.url("https://d.example/a?x=1", {"query": "?x=1"}),
			t.url("https://d.example/ab", {"query": ""}),
		],
		"regex": [{"regex": `^/w/[^/]*\.md$`}, file("/w/a.md"), file("/w/sub/a.md")],
		"regex, not in the query": [
			{"regex": `^https://d\.example/[^/]*\.md$`},
			t.url("https://d.example/a.md?x", {"query": "?x"}),
			t.url("https://d.example/a?.md", {"query": "?.md"}),
		],
		"words": [{"words": ["git", "status"]}, t.command(["git", "status", "-s"]), t.command(["git"])],
		"public": [{"public": true}, t.url("https://d.example/", {}), t.url("http://10.0.0.1/", {"public": false})],
		"params": [{"prefix": "", "params": ["to"]}, t.ann, object.union(t.ann, {"param": "bcc"})],
		"effect": [
			{"prefix": "", "effect": "read"},
			object.union(file("/w/a"), {"effect": "read"}),
			object.union(file("/w/a"), {"effect": "write"}),
		],
		"kind": [{"prefix": ""}, t.ann, file("/w/a")],
	}
	rule := object.union(test, {"kind": covered.kind})
	matching.matches(rule, covered)
	not matching.matches(rule, other)
}

test_a_rule_with_no_test_covers_nothing if not matching.matches({"kind": "email"}, t.ann)
