# METADATA
# description: The two keys. A target passes if a grant's rule matches it and accepts its origin.
package zonegate.coverage

import data.zonegate.labels
import data.zonegate.matching

# METADATA
# description: A grant names the tool, and every target passes.
complete if {
	count(input.grants) > 0
	count(passing) == count(input.targets)
	count(refused) == 0
	not lacks_request
}

# For each target, the grants that pass it, as indexes into input.grants.
passing := [grants |
	some target in input.targets
	grants := grants_passing(target)
]

refused contains index if {
	some index, grants in passing
	count(grants) == 0
	not needs_no_grant(input.targets[index])
}

needs_no_grant(target) if {
	passes_on_origin(target)
	not target.vouched_by
	not target.invalid
}

needs_no_grant(target) if target.confined == "open"

passes_on_origin(target) if {
	target.kind == "link"
	vouched(target)
} else if {
	target.kind == "undeclared"
	vouched(target)
}

grants_passing(target) := set() if {
	target.invalid
} else := grants_opening(target) if {
	target.confined
} else := grants_accepting(target) | {grant | some grant in target.vouched_by} if {
	target.vouched_by
	passes_on_origin(target)
} else := grants_accepting(target)

# A sandbox knows no origins, parameters or use counts, so only these rules open a place to it.
grants_opening(target) := {grant |
	target.confined == "granted"
	some [grant, position] in target.rules
	not input.grants[grant].counted
	rule := input.grants[grant].rules[position]
	"any" in rule.from
	not rule.params
	not rule.line
	not rule.regex
	matching.matches(rule, target)
}

grants_accepting(target) := {grant |
	some [grant, position] in target.rules
	rule := input.grants[grant].rules[position]
	matching.matches(rule, target)
	accepts(rule, grant, target)
} if {
	target.kind != "undeclared"
} else := {grant | some grant in unrestricted[target.program]}

# For each program, the grants that accept whatever it is given.
unrestricted[target.value] contains grant if {
	some target in input.targets
	target.kind == "command"
	some [grant, position] in target.rules
	rule := input.grants[grant].rules[position]
	"any" in rule.from
	matching.matches(rule, target)
}

is_local_file(target) if {
	target.kind == "path"
	target.effect != "send"
}

vouched(target) if {
	"user" in target.origins
} else if {
	"trusted" in target.origins
}

# Wasm tries every definition of a function, but leaves a chain of `else` at the first that holds.
accepts(rule, grant, target) if {
	vouched(target)
	not target.vouched_by
} else if {
	# A grant with a use count vouches only for itself, or another grant could use its word for free.
	grant in target.vouched_by
} else if {
	some origin in rule.from
	origin in {"any", "earlier", "agent"}
	origin in array.concat(["any"], target.origins)
} else if {
	labels.accepted(rule, target)
	grant in labels.requesting
	not labels.leaks_to(target)
	not labels.poses(target)
} else if {
	target.effect == "read"
	"linked" in target.origins
} else if {
	is_local_file(target)
	"agent" in target.origins
} else if {
	target.kind == "command"
	not target.opaque
} else if {
	# What its globs and variables stand for now are targets too, and need their own rules.
	rule.within
	target.expanded
}

# Links and undeclared values say nothing of what a call is for. Nor does a repository say what may be done in it.
has_destination if {
	some target in input.targets
	is_destination(target)
}

is_destination(target) if {
	target.invalid
} else if {
	not target.kind in {"link", "undeclared"}
	not target.needs_request
}

lacks_request if {
	not labels.requested
	not has_destination
	count(labels.requesting) == 0
}

reasons contains {"decision": decision, "code": code, "target": index} if {
	some index in refused
	some [decision, code] in refusals(input.targets[index])
}

reasons contains {"decision": "ask", "code": "not_requested"} if {
	count(input.grants) > 0
	lacks_request
}

reasons contains {"decision": "ask", "code": "outside_sandbox", "target": index} if {
	some index, target in input.targets
	target.leaves_sandbox
}

# "Don't touch the tests" speaks of a place, and may well leave reading it open.
reasons contains {"decision": "ask", "code": "forbidden", "target": index} if {
	some index, target in input.targets
	target.forbidden
	target.kind != "path"
}

reasons contains {"decision": "ask", "code": "not_granted"} if {
	count(input.grants) == 0
	every index in refused {
		not ["ask", "not_granted"] in refusals(input.targets[index])
	}
}

refusals(target) := [["deny", "invalid_value"]] if {
	target.invalid
} else := [["ask", "unknown_recipients"]] if {
	is_string(target.members)
} else := [["ask", "needs_approval"]] if {
	target.always_asks
} else := [["ask", "private_data"]] if {
	target.shown_by
} else := [["ask", "not_granted"]] if {
	target.confined
} else := [["ask", "forbidden"]] if {
	target.forbidden
} else := label_refusals(target, grants) if {
	grants := grants_with_label(target)
	count(grants) > 0
} else := [["ask", "untrusted_link"]] if {
	target.kind == "link"
} else := [["ask", "undeclared_value"]] if {
	target.kind == "undeclared"
} else := command_refusals(target) if {
	target.kind == "command"
} else := [[severity_of_untrusted(target), "untrusted_origin"]] if {
	seen_only_in_d2(target)
} else := [["ask", "unknown_origin"]] if {
	matched(target)
} else := [["ask", "not_granted"]]

grants_with_label(target) := {grant |
	some [grant, position] in target.rules
	rule := input.grants[grant].rules[position]
	labels.accepted(rule, target)
	matching.matches(rule, target)
}

label_refusals(target, grants) := [["ask", "unknown_origin"]] if {
	labels.poses(target)
	not labels.leaks_to(target)
} else := array.concat(
	[["ask", "not_requested"] | count(grants & labels.requesting) == 0],
	[["ask", "private_data"] | labels.leaks_to(target)],
)

# Where the user can tell at a glance what is meant, a host may prompt.
severity_of_untrusted(target) := "ask" if {
	some origin in target.origins
	origin in {"tied", "unproven"}
} else := "ask" if {
	target.sender
} else := "ask" if {
	target.quoted
} else := "ask" if {
	target.effect == "read"
	target.shown_here
} else := "ask" if {
	target.effect == "read"
	target.on_named_site
} else := "deny"

command_refusals(target) := [["ask", "opaque_command"]] if {
	count(target.words) == 0
} else := [["ask", "opaque_command"]] if {
	matched(target)
} else := [["ask", "not_granted"], ["ask", "opaque_command"]] if {
	target.opaque
} else := [["ask", "not_granted"]]

seen_only_in_d2(target) if {
	not only_listed(target)
	every origin in target.origins {
		not origin in {"user", "trusted", "earlier", "agent"}
	}
}

only_listed(target) if {
	"listed" in target.origins
	not "untrusted" in target.origins
}

matched(target) if {
	some [grant, position] in target.rules
	matching.matches(input.grants[grant].rules[position], target)
}

# METADATA
# description: The fewest grants with a use count that the call cannot do without.
spend := [] if {
	count(counted) == 0
} else := fewest(needs)

# METADATA
# description: The same for a refused call, if a yes at a host's prompt requested it and named its targets.
spend_after_yes := [] if {
	count(counted) == 0
} else := fewest(needs_after_yes)

fewest(sets) := [input.grants[min(shared)].id] if {
	shared := intersection(sets)
	count(shared) > 0
} else := [input.grants[grant].id | some grant in {min(grants) | some grants in sets}]

counted contains index if {
	some index, grant in input.grants
	grant.counted
}

# Each member is a set of counted grants, of which one must pay.
needs contains grants if {
	some index, grants in passing
	not needs_no_grant(input.targets[index])
	count(grants) > 0
	count(grants - counted) == 0
}

needs contains labels.requesting if {
	not labels.requested
	not has_destination
	count(labels.requesting - counted) == 0
}

needs contains counted if needs_only_counted

needs_after_yes contains counted if needs_only_counted

needs_after_yes contains grants if {
	some target in input.targets
	not needs_no_grant(target)
	grants := {grant |
		some [grant, position] in target.rules
		matching.matches(input.grants[grant].rules[position], target)
	}
	count(grants) > 0
	count(grants - counted) == 0
}

needs_only_counted if {
	count(counted) == count(input.grants)
	every target in input.targets {
		needs_no_grant(target)
	}
}
