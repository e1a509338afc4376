package yaml11

import (
	"strings"
	"testing"
)

// judge returns the check that fires on a one-entry mapping, with a question
// mark when quotes are not surely the remedy.
func judge(entry string, d Dialect) (verdict, message string) {
	key, value, _ := strings.Cut(entry, ": ")
	surprise := SurpriseInKey(&Node{Scalar: Scalar{Text: key}, Plain: true}, d)
	if surprise == nil {
		surprise = SurpriseInValue(key, &Node{Scalar: Scalar{Text: value}, Plain: true}, d)
	}
	switch {
	case surprise == nil:
		return "quiet", ""
	case surprise.Quote:
		return string(surprise.Check), surprise.Message
	}
	return string(surprise.Check) + "?", surprise.Message
}

func TestSurprises(t *testing.T) {
	tests := map[Dialect]map[string][]string{
		Ansible: {
			"quiet": {
				"become: yes", "gather_facts: no", "enabled: on", "debug_mode: no", "ask_pass: yes", "use_tls: YES", "a: true", "a: y",
				"replicas: 3", "offset: -1", "size: 1_000_000", "mask: 0xff", "ratio: 0.50", "a: 2.0", "version: 1.9", "version: 1.2.3",
				"weight: 1.50", "a: 1.0e+3", "commit: 12e3456", "ports: 80:80", "a: ~", "defaultMode: 0644", "mode: 420", "mode: 504", "mode: 511",
				"port: 644", "id: 123456789012", "80: http", "true: 1", "=: 1", "a: .inf", "a: 18446744073709551615",
			},
			"octal":        {"mode: 0755", "mode: 644", "umask: 002", "zip: 02134", "a: 0300", "010: a"},
			"octal?":       {"port: 0300"},
			"base60":       {"port: 22:22", "at: 12:30", "mac: 52:54:00:12:34:56", "22:22: a"},
			"base60?":      {"timeout: 1:30"},
			"lost-digits":  {"v: 1.10", "python_version: 3.10", "tag: 0.10", "month: 08", "day: 07", "account_id: 12345678901234567890", "1.10: a"},
			"lost-digits?": {"pi: 3.14159265358979323846"},
			"exponent":     {"build_id: 1.0e+3"},
			"exponent?":    {"rate: 1e-3", "a: 1e3"},
			"number":       {"phone: +4930123456", "release: 2024_01", "password: 0x1F", "a: 0x52908400098527886E0F7030069857D2E4169EE7"},
			"date":         {"since: 2001-12-14", "2001-12-14: a"},
			"boolean":      {"country: NO", "country: no", "default_language: no", "answer: yes", "a: OFF", "on: 1", "no: 1"},
			"boolean?":     {"server_tokens: off"},
			"null":         {"null: 1"},
			"unreadable":   {"a: =", "a: 2001-13-45"},
		},
		Kubernetes: {
			"quiet":        {"defaultMode: 0644", "defaultMode: 420", "defaultMode: 511", "mode: 0400", "mode: 0o400", "port: 22:22", "since: 2001-12-14", "memory: 129e6", "cpu: 1.0", "hostNetwork: yes"},
			"octal":        {"a: 0300"},
			"lost-digits":  {"a: 08", "version: 1.0", "a: 123456789012345678901234567890"},
			"exponent":     {"a: 12e34", "commit: 1e3"},
			"exponent?":    {"a: 1e3"},
			"boolean":      {"axis: y", "n: 1"},
			"unreadable":   {"a: .inf", "~: 1"},
			"lost-digits?": {"replicas: 08"},
		},
		Terraform: {
			"quiet":        {"at: 2001-12-14T00:00:00Z"},
			"date":         {"at: 2001-12-14"},
			"lost-digits":  {"mode: 0644"},
			"lost-digits?": {"defaultMode: 0644"},
			"exponent":     {"a: 123e456"},
		},
		CloudFormation: {
			"quiet":       {"AWSTemplateFormatVersion: 2010-09-09"},
			"octal":       {"Value: 0300", "AccountId: 012345670123"},
			"lost-digits": {"AccountId: 012345678901"},
		},
		Core12: {"quiet": {"on: push", "country: NO"}},
	}
	for d, verdicts := range tests {
		for want, entries := range verdicts {
			for _, entry := range entries {
				if got, message := judge(entry, d); got != want {
					t.Errorf("%s, %s: got %s, want %s\n%s", d, entry, got, want, message)
				}
			}
		}
	}
}

func TestSurpriseMessagesShowEachReading(t *testing.T) {
	for entry, want := range map[string]string{
		"mode: 0644":               `0644 is 420 for Ansible (644 for Terraform); write "0644"`,
		"mode: 0755":               `0755 is 493 for Ansible (755 for Terraform); write "0755"`,
		"mode: 644":                `644 is read in base 10 by Ansible, which makes it the mode 01204; write "0644"`,
		"port: 22:22":              `22:22 is 1342 for Ansible (a string for Kubernetes and Terraform); write "22:22"`,
		"v: 1.10":                  `1.10 is 1.1 for Ansible; write "1.10"`,
		"id: 18446744073709551615": `18446744073709551615 is a number for Ansible; write "18446744073709551615"`,
		"month: 08":                `08 is a string for Ansible (8 for Kubernetes and Terraform); write "08"`,
		"on: 1":                    `the key on becomes the bool true for Ansible; write "on"`,
		"gzip: off":                `off is false for Ansible; write "off" if it is text, or false if it is a switch`,
	} {
		if _, got := judge(entry, Ansible); got != want {
			t.Errorf("%s:\n got %s\nwant %s", entry, got, want)
		}
	}
}

func TestQuotesAndTagsEndAllSurprise(t *testing.T) {
	for _, n := range mustLoad(t, `["0300", 'yes', !!int 0300]`, Ansible).Items {
		if SurpriseInValue("country", n, Ansible) != nil || SurpriseInKey(n, Ansible) != nil || SurpriseInText(n, Ansible) != nil {
			t.Errorf("%s is a surprise", n.Text)
		}
	}
}

func TestAVolumesModeIsNeverToBeQuoted(t *testing.T) {
	verdict, message := judge("defaultMode: 644", Kubernetes)
	if want := "644 is read in base 10 by Kubernetes, which makes it the mode 01204; write 0644"; verdict != "octal?" || message != want {
		t.Errorf("got %s, %q; want %q", verdict, message, want)
	}
}
