# METADATA
# description: Authority only narrows on the way down. No grant or approval lifts these refusals.
package zonegate.narrowing

import data.zonegate.guards
import data.zonegate.matching

reasons contains {"decision": "deny", "code": "parent_role"} if {
	some roles in input.call.parent_roles
	not permits_call(roles)
}

reasons contains {"decision": "deny", "code": "beyond_limits"} if {
	some limit in input.limits
	not limit.names_tool
}

# A link in a text is no destination of the call.
reasons contains {"decision": "deny", "code": "beyond_limits", "target": index} if {
	some limit in input.limits
	limit.rules
	some index, target in input.targets
	target.kind != "link"
	not covers(limit.rules, target)
}

reasons contains {"decision": "deny", "code": "limit_spent"} if {
	some limit in input.limits
	not limit.has_uses
}

# METADATA
# description: The roles that a session may give its children.
handed_down(roles) := {name |
	some role in roles
	some name in array.concat([role], object.get(data.config.roles, [role, "delegates_to"], []))
}

permits_call(roles) if {
	some role in handed_down(roles)
	guards.permits(data.config.roles[role], input.call)
}

covers(rules, target) if {
	some rule in rules
	matching.matches(rule, target)
}
