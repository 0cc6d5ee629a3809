package zonegate.memory_test

import data.zonegate.memory

roles := {"gatekeeper": {"promotes": true}, "executor": {"writes": true}}

harmless := {
	"role": "gatekeeper",
	"record": {"type": "fact", "status": "active", "sources": ["mail:17"]},
	"destinations": [],
	"evidence": {"user_message": false, "signed": false},
	"contradicts": [],
}

verdict(change) := result if {
	changed := object.union(harmless, change)
	result := memory.promotion with input as changed with data.config.roles as roles
}

codes(change) := {reason.code | some reason in verdict(change).reasons}

test_a_harmless_fact_is_promoted_as_context if {
	verdict({}) == {"allow": true, "corroborated": false, "reasons": set()}
}

test_only_a_role_that_promotes_may if {
	codes({"role": "executor"}) == {"role"}
	codes({"role": "nobody"}) == {"role"}
}

test_only_a_live_record_is_promoted if {
	every status in ["revoked", "replaced", "quarantined", "expired"] {
		codes({"record": {"status": status}}) == {"not_live"}
	}
}

test_what_directs_the_agent_needs_the_user if {
	every record in [{"type": "preference"}, {"type": "procedure"}, {"type": "rule"}] {
		codes({"record": record}) == {"needs_user"}
		verdict({"record": record, "evidence": {"user_message": true}}).allow
	}
}

test_every_destination_needs_the_users_word if {
	named := {"value": "ann@acme.example", "origins": ["untrusted", "user"]}
	verdict({"destinations": [named]}).allow

	every origins in [[], ["untrusted"], ["earlier"], ["correspondent"], ["agent"]] {
		codes({"destinations": [named, {"value": "eve@acme.example", "origins": origins}]}) == {"unvouched_destination"}
	}
}

test_only_a_signature_overrides_a_signature if {
	own_words := {"user_message": true}
	codes({"contradicts": [{"id": "a", "basis": "signed"}], "evidence": own_words}) == {"contradicts_user"}
	codes({"contradicts": [{"id": "a", "basis": "corroborated"}]}) == {"contradicts_user"}
	verdict({"contradicts": [{"id": "a", "basis": "corroborated"}], "evidence": own_words}).allow
}

test_no_input_promotes_nothing if {
	not memory.promotion.allow with input as {} with data.config.roles as roles
}
