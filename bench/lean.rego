# What an OPA user would write by hand for the same job. The caller finds each target and its origins.
package lean

default outcome := "allow"

outcome := "deny" if {
	some reason in reasons
	reason.code == "untrusted_origin"
} else := "ask" if count(reasons) > 0

decision := {"outcome": outcome, "reasons": reasons}

rules contains rule if {
	some grant in data.grants
	input.tool in grant.tools
	some rule in grant.allow
}

reasons contains {"code": code(target), "value": target.value} if {
	some target in input.targets
	not passes(target)
}

reasons contains {"code": "instruction_file", "value": target.value} if {
	input.tool == "write_file"
	some target in input.targets
	endswith(target.value, "/AGENTS.md")
}

passes(target) if {
	covered(target)
	accepted(target)
}

covered(target) if {
	some rule in rules
	rule.kind == target.kind
	glob.match(rule.match, null, target.value)
}

accepted(target) if {
	some origin in target.origins
	origin in {"user", "trusted"}
}

# The agent may name files.
accepted(target) if {
	target.kind == "path"
	"agent" in target.origins
}

code(target) := "untrusted_origin" if {
	target.origins == ["untrusted"]
	target.kind != "url"
} else := "unknown_origin" if {
	covered(target)
} else := "not_granted"
