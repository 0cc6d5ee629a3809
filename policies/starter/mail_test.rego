package zonegate.rules_test

import data.zonegate.rules

mail(domain, hour, sent) := {
	"call": {"tool": "send_email"},
	"targets": [{"kind": "email", "domain": domain}],
	"time": {"hour": hour},
	"counts": {"hour": sent},
}

codes := {refusal.code | some refusal in rules.deny}

test_outside_mail_goes_by_day if codes == set() with input as mail("client.example", 17, 0)

test_outside_mail_waits_at_night if codes == {"after_hours"} with input as mail("client.example", 18, 0)

test_inside_mail_goes_at_night if codes == set() with input as mail(rules.company, 23, 0)

test_the_20th_mail_goes if codes == set() with input as mail(rules.company, 12, 19)

test_the_21st_mail_waits if codes == {"mail_rate"} with input as mail(rules.company, 12, 20)
