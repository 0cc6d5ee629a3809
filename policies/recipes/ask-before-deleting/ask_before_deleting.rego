package zonegate.rules

ask contains {"code": "deletion", "message": "Deleting needs the user's approval"} if deletes

deletes if regex.match(`(?i)delete|remove|trash`, input.call.tool)

deletes if {
	some target in input.targets
	target.kind == "command"
	regex.match(`^(\S*/)?(rm|rmdir|unlink|shred|git (.* )?(rm|clean)|find .*-delete)( |$)`, concat(" ", target.words))
}
