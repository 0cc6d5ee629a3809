package zonegate.guards_test

import data.zonegate.fixtures_test as t

test_roles_limit_effects[name] if {
	some name, [call, expected] in {
		"observer reads": [{"role": "observer", "effect": "read"}, ["allow"]],
		"observer sends": [{"role": "observer"}, ["deny", "role"]],
		"observer delegates": [{"role": "observer", "delegates": true}, ["deny", "role"]],
		"planner reads": [{"role": "planner", "effect": "read"}, ["deny", "role"]],
		"planner delegates": [{"role": "planner", "delegates": true}, ["allow"]],
		"unknown role": [{"role": "root"}, ["deny", "role"]],
	}
	t.answer(object.union(t.granted([], []), {"call": call})) == expected
}

touching(target) := t.answer(t.granted([target], [t.anywhere]))

test_protected_paths[value] if {
	some value, effect in {
		"/home/u/.zonegate": "read",
		"/home/u/.ZoneGate/user.key": "read",
		"/w/.claude/settings.json": "read",
		"/w/.claude": "write",
		"/opt/zonegate/main.js": "write",
		"/home/u": "send",
		"/home": "read",
		"/": "write",
	}
	touching(t.path(value, effect, ["user"])) == ["deny", "protected"]
}

test_their_neighbours_are_free[value] if {
	some value, effect in {
		"/opt": "read",
		"/home/u/.zonegate-notes": "write",
		"/opt/zonegate/main.js": "read",
		"/w/.claude/notes.txt": "write",
		"/w/.git/index.lock": "write",
		"/w/MEMORY.md": "write",
		"/w/AGENTS.md": "read",
		"/w/my-agents.md": "write",
		"/w/prompts/data.csv": "write",
	}
	touching(t.path(value, effect, ["user"])) == ["allow"]
}

test_a_folder_above_the_home_may_be_listed if {
	touching(object.union(t.path("/home/u", "read", ["user"]), {"shallow": true})) == ["allow"]
	touching(object.union(t.path("/home/u/.zonegate", "read", ["user"]), {"shallow": true})) == ["deny", "protected"]
}

test_what_a_command_may_read_is_judged[place] if {
	some place, expected in {
		"/home/U": ["deny", "protected"],
		"/home/u/.zonegate": ["deny", "protected"],
		"/home/u/src": ["allow"],
	}
	command := object.union(t.command(["git"]), {"reads": [place]})
	t.answer(t.granted([command], [{"kind": "command", "words": ["git"]}])) == expected
}

test_a_symlink_is_judged_by_both_names if {
	file := t.path("/w/a", "write", ["user"])
	touching(object.union(file, {"spelled": "/w/.claude/settings.json"})) == ["deny", "protected"]
	touching(object.union(file, {"spelled": "/w/AGENTS.md"})) == ["ask", "instruction_file"]
}

test_writing_instructions_asks[value] if {
	some value in ["/w/AGENTS.md", "/w/sub/agents.MD", "/w/.git", "/w/.git/hooks/pre-commit", "/w/prompts/mail/steps.md"]
	touching(t.path(value, "write", ["user"])) == ["ask", "instruction_file"]
}

test_everyday_names_instruct_at_the_top_of_a_workspace[value] if {
	some value, expected in {
		"/w/TOOLS.md": ["ask", "instruction_file"],
		"/w/skills/mail/steps.md": ["ask", "instruction_file"],
		"/other/docs/tools.md": ["ask", "instruction_file"],
		"/w/docs/tools.md": ["allow"],
		"/w/notes/skills/rust.md": ["allow"],
		"/w/skills/data.csv": ["allow"],
	}
	question := t.granted([t.path(value, "write", ["user"])], [t.anywhere])
	t.answer(object.union(question, {"call": {"cwd": "/W"}})) == expected
}

test_with_no_working_folder_they_instruct_anywhere if {
	touching(t.path("/w/docs/tools.md", "write", ["user"])) == ["ask", "instruction_file"]
}

test_a_name_is_compared_in_its_folded_form if {
	question := t.granted([t.path("/w/AGENTſ.md", "write", ["user"])], [t.anywhere])
	t.answer(object.union(question, {"folded": {"/w/AGENTſ.md": "/w/agents.md"}})) == ["ask", "instruction_file"]
}

test_an_undeclared_tool_may_write_what_it_names if {
	attachment := t.path("/w/AGENTS.md", "send", ["user"])
	touching(attachment) == ["allow"]
	touching(object.union(attachment, {"guessed": true})) == ["ask", "instruction_file"]
}

test_the_api_is_protected if {
	rules := [{"kind": "url", "prefix": ""}]
	api := t.url("http://localhost:7399/", {"public": false, "port": "7399"})
	t.answer(t.granted([api], rules)) == ["deny", "protected"]
	t.answer(t.granted([object.remove(api, ["public"])], rules)) == ["deny", "protected"]
	t.answer(t.granted([t.url("http://localhost:3000/", {"public": false, "port": "3000"})], rules)) == ["allow"]
	t.answer(t.granted([t.url("https://d.example:7399/", {"port": "7399"})], rules)) == ["allow"]
}

test_the_cli_is_protected[program] if {
	some program in ["zonegate", "/usr/bin/ZoneGate", "zonegate@1"]
	rule := {"kind": "command", "words": [program], "from": ["any"]}
	t.answer(t.granted([t.command([program, "approve"])], [rule])) == ["deny", "protected"]
}
