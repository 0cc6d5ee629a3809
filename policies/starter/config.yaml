# Only your changes to the settings that ship with Zonegate.

# `observe` records refusals and lets the calls run.
mode: enforce

# The same for some agents, or for some of your rules, such as [after_hours].
observe: { agents: [], rules: [] }

# The zone of input.time.hour and input.time.weekday, such as Europe/Berlin.
timezone: UTC
