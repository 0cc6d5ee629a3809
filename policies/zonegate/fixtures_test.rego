# METADATA
# description: Builds the inputs of the tests, as the sidecar would.
package zonegate.fixtures_test

config := {"mode": "enforce", "party_ids": ["person"], "roles": {
	"planner": {"effects": [], "delegates": true},
	"observer": {"effects": ["read"]},
	"executor": {"effects": ["read", "write", "send"]},
}}

site := {
	"private": ["/home/u/.zonegate/"],
	"read_only": ["/opt/zonegate/"],
	"above": {"/": true, "/home/": true, "/home/u/": true, "/opt/": true},
	"above_settings": {},
	"above_private": {"/": true, "/home/": true, "/home/u/": true},
	"ports": ["7399"],
	"guard_files": {".claude": ["/.claude/settings.json/"]},
	"guard_folders": ["/.claude/"],
	"instruction_files": {"agents.md": ["/agents.md/"], ".git": ["/.git/hooks/"]},
	"guard_programs": ["/zonegate/"],
	"instruction_parents": ["/.git/"],
	"instruction_folders": {"prompts": ["/prompts/"]},
	"workspace_instructions": {"skills": ["/skills/"], "tools.md": ["/tools.md/"]},
}

email(value, origins) := {"kind": "email", "value": value, "param": "to", "effect": "send", "origins": origins}

ann := email("ann@acme.example", ["user"])

path(value, effect, origins) := {"kind": "path", "value": value, "param": "path", "effect": effect, "origins": origins}

url(value, parts) := object.union(
	{"kind": "url", "value": value, "param": "url", "effect": "read", "origins": ["user"], "port": "", "public": true},
	parts,
)

link(origins) := url("https://d.example/", {"kind": "link", "effect": "send", "origins": origins})

undeclared(origins) := {"kind": "undeclared", "value": "acct-7", "param": "ref", "effect": "send", "origins": origins}

command(words) := {
	"kind": "command", "value": concat(" ", words), "words": words,
	"param": "command", "effect": "send", "origins": [],
}

acme := {"kind": "email", "suffix": "@acme.example"}

anywhere := {"kind": "path", "below": "/", "from": ["any"]}

grant(id, rules) := {"id": id, "counted": false, "rules": rules}

counted(id, rules) := {"id": id, "counted": true, "rules": rules}

# Every rule is a candidate for every target, so that Rego alone does the matching.
call(targets, grants) := {
	"call": {"role": "executor", "effect": "send", "delegates": false, "requested": true, "carries_text": false},
	"targets": [object.union(target, {"rules": places(grants)}) | some target in targets],
	"grants": grants,
	"approvals": [],
}

places(grants) := [[index, position] |
	some index, held in grants
	some position, _ in held.rules
]

granted(targets, rules) := call(targets, [grant("g", rules)])

decide(question) := decide_with(question, config, site)

decide_with(question, settings, machine) := decision if {
	decision := data.zonegate.decision with input as question with data.config as settings with data.site as machine
}

# The outcome, and then the codes in order.
answer(question) := array.concat([decision.outcome], [reason.code | some reason in decision.reasons]) if {
	decision := decide(question)
}
