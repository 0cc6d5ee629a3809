# METADATA
# description: |
#   Rego skips a rule that reads a missing field, and a skipped refusal would be an allow.
#   So nothing is decided unless all that the refusals read is there.
package zonegate.shape

complete if {
	site_is_complete
	is_array(data.config.party_ids)
	is_boolean(input.call.carries_text)
	is_array(input.targets)
	is_array(input.grants)
	every target in input.targets {
		is_target(target)
	}
	every grant in input.grants {
		is_string(grant.id)
		is_boolean(grant.counted)
	}
}

site_is_complete if {
	site := data.site
	site.private
	site.read_only
	site.above
	site.above_private
	site.above_settings
	site.ports
	site.guard_files
	site.guard_folders
	site.guard_programs
	site.instruction_files
	site.instruction_parents
	site.instruction_folders
	site.workspace_instructions
}

is_target(target) if {
	is_string(target.value)
	is_string(target.param)
	is_string(target.effect)
	is_array(target.origins)
	has_parts(target)
}

has_parts(target) if {
	target.invalid
} else if {
	target.kind == "url"
	is_string(target.port)
} else if {
	target.kind == "command"
	is_array(target.words)
} else if {
	target.kind != "url"
	target.kind != "command"
}
