package lint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// verdicts gives each finding as its scalar and severity, with a star if it
// would be fixed.
func verdicts(t *testing.T, file, text string) string {
	t.Helper()
	findings, err := Check(file, []byte(text), "")
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	var all []string
	for _, f := range findings {
		verdict := f.Scalar + " " + string(f.Severity)
		if f.Fixable {
			verdict += "*"
		}
		all = append(all, verdict)
	}
	return strings.Join(all, ", ")
}

func TestSeverityAndFixFollowTheEvidence(t *testing.T) {
	const stack = "AWSTemplateFormatVersion: 2010-09-09\n"
	for file, cases := range map[string]map[string]string{
		varsFile: {
			"mode: 644":                     "644 error*",
			"country: NO":                   "NO error*",
			"version: 2.10":                 "2.10 error*",
			"port: 22:22":                   "22:22 error*",
			"aws_account_id: 012345670123":  "012345670123 error*",
			"a: {name: x, on: y}":           "on error*",
			"a: {{ b }}":                    " error",
			"a: {yes: 1, no: 0}":            "yes warning, no warning",
			"vlan_id: 010":                  "010 warning",
			"state: on":                     "on warning",
			"manage_language: no":           "",
			"max: 18446744073709551615":     "",
			"mode: 0644":                    "0644 note",
			"file: {mode: 0644}":            "0644 note",
			"umask: 0027":                   "0027 warning",
			"minute: 05":                    "05 note",
			"month: 08":                     "08 note*",
			"version: 2021-03-15":           "2021-03-15 note",
			"a: [1.02, 2.05, 4.10]":         "4.10 note",
			"versions: [3.9, 3.10]":         "3.10 error",
			"version: 2.10\na: [2.9, 2.10]": "2.10 error, 2.10 note",
			"version: &v 2.10\nratio: *v":   "2.10 error",
		},
		"play.yml": {
			"- hosts: all\n  tasks: [{ansible.builtin.copy: {mode: 0644}}]":      "0644 note*",
			"- community.docker.docker_swarm_service: {secrets: [{mode: 0440}]}": "0440 note",
			"- {name: a, register: b, acme.queue: {mode: 0440}}":                 "0440 note",
		},
		"nfpm.yaml": {
			"contents: [{file_info: {mode: 0644}}]": "",
			"version: 2021-03-15":                   "",
			"version: 2.10\nmode: 644":              "2.10 warning, 644 note",
			"a: 1\n\t\nb: [::1]\ncountry: NO":       "NO warning",
		},
		"stack.yml": {
			stack + "Parameters: {P: {Default: 030071, Type: Number}}":                           "030071 warning",
			stack + "Parameters: {P: {Type: Number, AllowedValues: [010]}}":                      "010 warning",
			stack + "Parameters: {P: {Type: String, Default: 1.10, AllowedValues: [1.9, 1.10]}}": "1.10 error*, 1.10 error*",
		},
		"object.yml": {
			pod + "metadata: {labels: {a: 1.10}}": "1.10 error*",
			pod + "spec: {version: 1.10}":         "1.10 error",
			pod + "spec: {defaultMode: 644}":      "644 error",
			pod + "spec: {tag: 20240131}":         "",
		},
		"values.yaml": {
			"image: {tag: 20240131}":                      "20240131 error*",
			"image: {tag: 999999}":                        "",
			"projectId: 1234567":                          "1234567 warning",
			"maxBytes: 10485760":                          "10485760 note",
			"podSecurityContext: {runAsUser: 1000660000}": "",
		},
	} {
		for text, want := range cases {
			if got := verdicts(t, file, text); got != want {
				t.Errorf("%s, %q: got %q, want %q", file, text, got, want)
			}
		}
	}
}

// inProject moves to a folder that holds these empty files.
func inProject(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for _, file := range files {
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAChartWithASchemaIsNotRewritten(t *testing.T) {
	inProject(t, "values.schema.json")
	if got := verdicts(t, "values.yaml", "tag: 20240131\nversion: 1.10"); got != "20240131 error, 1.10 error" {
		t.Error(got)
	}
}

func TestAnsibleIsRecognisedByEvidence(t *testing.T) {
	inProject(t, "role/tasks/main.yml", "site/ansible.cfg")
	const value = "version: 2.10\n"
	for _, tt := range []struct {
		file, text string
		want       yaml11.Dialect
	}{
		{"host_vars/web/main.yml", value, yaml11.Ansible},
		{"roles/web/defaults/main.yml", value, yaml11.Ansible},
		{"role/vars/os/Debian.yml", value, yaml11.Ansible},
		{"site/vars/common.yml", value, yaml11.Ansible},
		{"a.yml", "all: {hosts: {web: {version: 2.10}}}", yaml11.Ansible},
		{"a.yml", value + "ansible_user: deploy", yaml11.Ansible},
		{"a.yml", value + "key: !vault x", yaml11.Ansible},
		{"a.yml", "- {hosts: all, roles: [{version: 2.10}]}", yaml11.Ansible},
		{"a.yml", "- {name: a, apt: {version: 2.10}}", yaml11.Ansible},

		{"vars.yml", value, Unknown},
		{"vars/common.yml", value, Unknown},
		{"defaults/main.yml", value, Unknown},
		{"site/.pre-commit-config.yaml", value, Unknown},
		{"roles/web/files/vars/app.yml", value, Unknown},
		{"a.yml", "- {name: a, hosts: [b], command: c, version: 2.10}", Unknown},
	} {
		findings, err := Check(tt.file, []byte(tt.text), "")
		if err != nil || len(findings) != 1 || findings[0].Dialect != tt.want {
			t.Errorf("%s, %q: got %+v, %v; want %s", tt.file, tt.text, findings, err, tt.want)
		}
	}
}

func TestStandardInputIsNotInTheWorkingDirectory(t *testing.T) {
	inProject(t, "Chart.yaml", "templates/a.yaml")
	t.Chdir("templates")
	if IsTemplate("<stdin>", []byte("a: 1")) || !IsTemplate("a.yaml", []byte("a: 1")) {
		t.Error("only the file should be a template")
	}
}

func TestTemplatesAreToldFromBrokenFiles(t *testing.T) {
	inProject(t, "chart/Chart.yaml")
	for _, tt := range []struct {
		file, text string
		want       bool
	}{
		{"a.yml", "a:\n{% for x in xs %}\n  - {{ x }}\n{% endfor %}\n", true},
		{"a.yml", "{{ if .A }}\n\n# note\na: 1\n{{ end }}\n", true},
		{"a.yml", "{# note #}\r\na: 1\r\n", true},
		{"a.yml", "a: {{ b }}\n", true},
		{"a.yml", "image: {{ .Name }}:{{ .Tag }}\n", true},
		{"a.yml", "a: \"{{ b | default(\"c\") }}\"\n", true},
		{"a.yml", "users:\n%{ for u in users ~}\n  - ${u}\n%{ endfor ~}\n", true},
		{"a.yml", "a: 1\n${yamlencode(rest)}\nb: 2\n", true},
		{"a.yml", "a: ${x ? 1 : 2}\n", true},
		{"a.yml", "<% if a %>\nb: 1\n<% end %>\n", true},
		{"roles/web/templates/a.yml", "a: {{ b }} c\n", true},
		{"chart/templates/tests/a.yaml", "a: 1\n", true},

		{"a.yml", "a: \"{{ b }}\"\n", false},
		{"a.yml", "a: \"{{ b }}\"\n c: 1\n", false},
		{"a.yml", "a: |\n  {{ range .B }}\nc: 1\nd: e: f\n", false},
		{"a.yml", "if: ${{ a ? 1 : 2 }}\n", false},
		{"a.yml", "- hosts: all\n  tasks:\n    - command: {{ a }} b\n", false},
		{varsFile, "a: {{ b }}/c\n", false},
	} {
		if got := IsTemplate(tt.file, []byte(tt.text)); got != tt.want {
			t.Errorf("%s, %q: got %v", tt.file, tt.text, got)
		}
	}
}
