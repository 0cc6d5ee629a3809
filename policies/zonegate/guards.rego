# METADATA
# description: Refusals that no grant lifts. The lists come from config.yaml, and data.site from the sidecar.
package zonegate.guards

role_permits if permits(data.config.roles[input.call.role], input.call)

permits(role, call) if {
	call.effect in role.effects
} else if {
	call.delegates
	role.delegates
}

reasons contains {"decision": "deny", "code": "role"} if not role_permits

reasons contains {"decision": "deny", "code": "protected", "target": index} if {
	some index, target in input.targets
	protected(target)
}

reasons contains {"decision": "ask", "code": "instruction_file", "target": index} if {
	some index, target in input.targets
	target.kind == "path"
	written(target)
	not in_scratch(target)
	some path in spellings(target)
	instructs(path)
}

# Git takes settings and hooks from any folder with a HEAD. The sandbox watches for those itself.
reasons contains {"decision": "ask", "code": "instruction_file", "target": index} if {
	some index, target in input.targets
	target.kind == "path"
	written(target)
	not target.confined
	some path in spellings(target)
	sets_up_repository(path)
}

sets_up_repository(path) if {
	endswith(path, "/head/")
	not endswith(path, "/.git/head/")
} else if {
	endswith(path, ".git/config/")
} else if {
	contains(path, ".git/hooks/")
} else if {
	contains(path, "/.git/")
	some name in ["/config/", "/config.worktree/", "/commondir/", "/hooks/"]
	contains(substring(path, indexof(path, "/.git/"), -1), name)
}

protected(target) if {
	target.kind == "path"
	some path in spellings(target)
	protected_path(path, target)
}

protected(target) if {
	some place in target.reads
	exposes_private(as_folder(place))
}

protected(target) if {
	target.kind == "url"
	not target.public
	target.port in data.site.ports
}

# In the sandbox such a program finds no token, no settings and no network.
protected(target) if {
	target.kind == "command"
	not target.confined

	# A package runner takes a version after the name.
	program := replace(concat("", ["/", folded(target.words[0]), "/"]), "@", "/@")
	some name in data.site.guard_programs
	names_program(program, name)
}

names_program(program, name) if endswith(program, name)

names_program(program, name) if contains(program, concat("", [name, "@"]))

protected_path(path, _) if is_private(path)

protected_path(path, target) if {
	data.site.above_private[path]
	not target.shallow
}

protected_path(path, target) if {
	holds_any(path, data.site.guard_files)
	not in_scratch(target)
}

protected_path(path, target) if {
	target.effect != "read"
	not in_scratch(target)
	changes_guard(path)
}

# A sandbox has a /tmp of its own, from which no host loads anything. A granted folder shows through it.
in_scratch(target) if {
	target.confined == "open"
	startswith(target.value, "/tmp/")
	count(target.rules) == 0
}

exposes_private(path) if is_private(path)

exposes_private(path) if data.site.above_private[path]

is_private(path) if {
	some folder in data.site.private
	startswith(path, folder)
}

changes_guard(path) if data.site.above[path]

changes_guard(path) if {
	some folder in data.site.read_only
	startswith(path, folder)
}

changes_guard(path) if {
	some folder in data.site.guard_folders
	endswith(path, folder)
}

# Another folder could be moved into its place. The working folder is left open, since `git add .` names it.
changes_guard(path) if {
	data.site.above_settings[path]
	not holds_cwd(path)
}

holds_cwd(path) if startswith(as_folder(input.call.cwd), path)

written(target) if target.effect == "write"

# An undeclared tool may do anything with a path.
written(target) if {
	target.effect == "send"
	target.guessed
}

instructs(path) if holds_any(path, data.site.instruction_files)

instructs(path) if {
	some folder in data.site.instruction_parents
	endswith(path, folder)
}

instructs(path) if {
	endswith(path, ".md/")
	holds_any(path, data.site.instruction_folders)
}

instructs(path) if {
	endswith(path, ".md/")
	holds_any(path, data.site.workspace_instructions)
	not lies_in_subfolder(path)
}

# It is below the working folder, and not what a host would load from there.
lies_in_subfolder(path) if {
	cwd := as_folder(input.call.cwd)
	startswith(path, cwd)
	not is_at_top(path, cwd)
}

is_at_top(path, cwd) if {
	some runs in data.site.workspace_instructions
	some run in runs
	startswith(path, concat("", [trim_suffix(cwd, "/"), run]))
}

# `runs` of segments are listed under their first, so that a long list costs no more than a short one.
holds_any(path, runs) if {
	some segment in split(path, "/")
	some run in runs[segment]
	contains(path, run)
}

spellings(target) := [as_folder(target[key]) | some key in ["value", "spelled"]]

# With a closing slash, so that tests end at a segment.
as_folder(path) := concat("", [trim_suffix(folded(path), "/"), "/"])

# Some file systems ignore letter case and Unicode form. Beyond ASCII, the sidecar does the folding.
folded(name) := object.get(input, ["folded", name], lower(name))
