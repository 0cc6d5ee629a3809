package zonegate.rules

deny contains "never" if {
	input.call.tool == "spin"
	steps := numbers.range(1, 2000)
	some a in steps
	some b in steps
	some c in steps
	a == b
	b == c
	a != c
}
