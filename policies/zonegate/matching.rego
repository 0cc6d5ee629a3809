# METADATA
# description: Whether a rule's `match` covers a target. Each rule has one of the tests below.
package zonegate.matching

matches(rule, target) if {
	rule.kind == target.kind
	not target.invalid
	target.param in object.get(rule, "params", [target.param])
	covers(rule, target)
}

covers(rule, target) if rule.equals == target.value

covers(rule, target) if startswith(target.value, rule.prefix)

covers(rule, target) if endswith(target.value, rule.suffix)

covers(rule, target) if startswith(concat("", [place(target), "/"]), rule.below)

covers(rule, target) if regex.match(rule.regex, place(target))

covers(rule, target) if {
	rule.words == array.slice(target.words, 0, count(rule.words))
	runs_in_place(rule, target)
}

covers(rule, target) if {
	rule.public
	target.public
}

# A wildcard says nothing about a URL's query.
place(target) := trim_suffix(target.value, object.get(target, "query", ""))

runs_in_place(rule, _) if not rule.within

# A command with no `cwd` names every path that it works on. An empty one is unknown.
runs_in_place(_, target) if not target.cwd

runs_in_place(rule, target) if {
	target.cwd != ""
	startswith(concat("", [target.cwd, "/"]), concat("", [trim_suffix(rule.within, "/"), "/"]))
}
