# METADATA
# description: Whether a rule's `match` covers a target. Each rule has one of the tests below.
package zonegate.matching

matches(rule, target) if {
	rule.kind == target.kind
	not target.invalid
	applies_to(rule, target.param)
	covers(rule, target)
	runs_in_place(rule, target)
	in_line(rule, target)
	has_effect(rule, target)
}

applies_to(rule, param) if {
	not rule.params
} else if {
	param in rule.params
}

in_line(rule, target) if {
	not rule.line
} else if {
	rule.line == target.line
}

has_effect(rule, target) if {
	not rule.effect
} else if {
	rule.effect == target.effect
}

covers(rule, target) if {
	endswith(target.value, rule.suffix)
} else if {
	rule.equals == target.value
} else if {
	rule.below
	startswith(concat("", [place(target), "/"]), rule.below)
} else if {
	rule.words == array.slice(target.words, 0, count(rule.words))
} else if {
	startswith(target.value, rule.prefix)
} else if {
	regex.match(rule.regex, place(target))
} else if {
	rule.public
	target.public
}

# A wildcard says nothing about a URL's query.
place(target) := trim_suffix(target.value, target.query) if {
	target.query
} else := target.value

runs_in_place(rule, target) if {
	not rule.within
} else if {
	# A command with no `cwd` names every path that it works on. An empty one is unknown.
	not target.cwd
} else if {
	target.cwd != ""
	startswith(concat("", [target.cwd, "/"]), concat("", [trim_suffix(rule.within, "/"), "/"]))
}
