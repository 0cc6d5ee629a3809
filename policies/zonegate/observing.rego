# METADATA
# description: Which refusals are only recorded. The settings come from config.yaml.
package zonegate.observing

# The refusals of the user's rules that are on trial. The call is decided as if those rules were not there.
refusals contains reason if {
	some reason in input.refusals
	reason.rule.code in data.config.observe.rules
}

# The call runs although it is refused.
lets_run(reasons) if {
	agent_is_observed
	every reason in reasons {
		not always_holds(reason)
	}
}

agent_is_observed if data.config.mode == "observe"

agent_is_observed if input.call.agent in data.config.observe.agents

# A session's limits are the host's word, and no part of the policy that is being tried out.
always_holds(reason) if reason.code in {"protected", "beyond_limits", "limit_spent"}

# Outside the sandbox, a program that runs unseen code can open Zonegate's home without naming it.
always_holds(reason) if {
	target := input.targets[reason.target]
	target.kind == "command"
	not target.confined
	runs_unseen_code(target)
}

# What cannot be read may name anything, so padding a call past a limit would hide a protected path.
always_holds(reason) if {
	reason.code == "invalid_value"
	input.targets[reason.target].kind in {"path", "url", "command", "undeclared"}
}

runs_unseen_code(target) if {
	target.opaque
	not target.expanded
} else if {
	target.unknown_program
} else if {
	target.leaves_sandbox
} else if {
	# Build and test tools run the project's code. Git runs only what an instruction file names.
	target.cwd
	target.words[0] != "git"
}
