package parity

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// The layers, lowest first: the file of each, and for a source the line that starts its part.
var layers = []struct{ file, start string }{
	{"play/roles/r/defaults/main.yml", ""},
	{"inv/hosts.ini", "\n[all:vars]\n"},
	{"inv/hosts.ini", "\n[web:vars]\n"},
	{"inv/group_vars/all.yml", ""},
	{"play/group_vars/all.yml", ""},
	{"inv/group_vars/prod.yml", ""},
	{"play/group_vars/prod.yml", ""},
	{"inv/hosts.ini", "\n[web]\nw1"},
	{"inv/host_vars/w1.yml", ""},
	{"play/host_vars/w1.yml", ""},
	{"play/roles/r/vars/main.yml", ""},
	{"extra.yml", ""},
}

// conflicts returns files in which v_I_J is set in layers I and J, to the number of the layer.
func conflicts() files {
	content := files{}
	for i, layer := range layers {
		format := "v_%d_%d: %d\n"
		if strings.HasSuffix(layer.start, "w1") {
			format = " v_%d_%d=%d"
		} else if layer.start != "" {
			format = "v_%d_%d=%d\n"
		}
		content[layer.file] += layer.start
		for j := range layers {
			content[layer.file] += fmt.Sprintf(format, min(i, j), max(i, j), i)
		}
	}
	return content
}

const showVariables = `- ansible.builtin.group_by: {key: made_in_the_play}
- vars:
    names: "{{ query('varnames', '^v_') | sort }}"
    seen:
      vars: "{{ dict(names | zip(query('vars', *names))) }}"
      order: "{{ v_map | default({}) | list }}"
      groups: "{{ groups | sort }}"
      web: "{{ groups.web }}"
      group_names: "{{ group_names }}"
      port: "{{ ansible_port | default(0) }}"
  ansible.builtin.debug:
    msg: "SEEN {{ inventory_hostname }} {{ seen | to_json(vault_to_text=true) | b64encode }}"
`

type seen struct {
	Vars               map[string]any
	Order, Web, Groups []string
	GroupNames         []string `json:"group_names"`
	Port               int
}

// play runs only debug and group_by, which connect to nothing, and returns what each host saw.
func play(lab *testlab.Lab, args ...string) map[string]seen {
	lab.T.Helper()
	lab.Write("play/site.yml", "- {hosts: all, gather_facts: false, connection: local, roles: [r]}\n")
	lab.Write("play/roles/r/tasks/main.yml", showVariables)
	out := lab.MustRun("ansible-playbook", append(args, "play/site.yml")...)
	hosts := map[string]seen{}
	for _, match := range regexp.MustCompile(`SEEN (\S+) ([\w+/=]+)`).FindAllStringSubmatch(out.Stdout, -1) {
		var host seen
		text, _ := base64.StdEncoding.DecodeString(match[2])
		if err := json.Unmarshal(text, &host); err != nil {
			lab.T.Fatalf("%v\n%s", err, out)
		}
		hosts[match[1]] = host
	}
	if len(hosts) == 0 || strings.Contains(out.Stderr, "[ERROR]") {
		lab.T.Fatalf("the play saw no hosts, or an error:\n%s", out)
	}
	return hosts
}

func TestAPlaySeesTheSameThroughTheScript(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	for name, text := range conflicts() {
		lab.Write(name, text)
	}
	lab.Write("password", "pw")
	lab.Write("inv/group_vars/web/vault", "v_vault_file: opened\n")
	lab.Write("inline", "{{ not_run }}")
	lab.MustRun("ansible-vault", "encrypt", "--vault-password-file", "password", "inv/group_vars/web/vault", "inline")
	lab.Write("inv/group_vars/made_in_the_play.yml", "v_group_by: 1\n")
	lab.Write("inv/more.yml", fmt.Sprintf(`prod: {children: {web: , empty: }}
a: {hosts: {"w0:2222": , w1: }, vars: {v_priority: a, ansible_group_priority: 2}}
b: {hosts: {w0: }, vars: {v_priority: b}}
web:
  hosts:
    w0: {v_map: {z: 1, a: 2}, v_template: "{{ 1 + 1 }}", v_unsafe: !unsafe "{{ 1 + 1 }}", v_inline: !vault %q}
`, lab.Read("inline")))
	lab.MustRun("ensure-inventory", "init", "inv/hosts.ini", "inv/more.yml")

	common := []string{"-e", "@extra.yml", "--vault-password-file", "password"}
	static := play(lab, append(common, "-i", "inv/hosts.ini", "-i", "inv/more.yml")...)
	if diff := cmp.Diff(static, play(lab, append(common, "-i", "inv/ensure-inventory")...)); diff != "" {
		t.Errorf("-static +script:\n%s", diff)
	}
	for name, want := range map[string]any{
		"v_priority": "a", "v_template": 2.0, "v_unsafe": "{{ 1 + 1 }}", "v_inline": "{{ not_run }}", "v_vault_file": "opened", "v_group_by": 1.0,
	} {
		if got := static["w0"].Vars[name]; got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}

	var explained struct {
		Variables []struct {
			Name  string
			Value any
		}
	}
	out := lab.MustRun("ensure-inventory", append(common, "explain", "w1", "-i", "inv/ensure-inventory", "--playbook-dir", "play", "--role", "play/roles/r", "--json", "--show-secrets")...)
	if err := json.Unmarshal([]byte(out.Stdout), &explained); err != nil || len(explained.Variables) < len(layers)*(len(layers)+1)/2 {
		t.Fatalf("explain: %v\n%s", err, out)
	}
	for _, v := range explained.Variables {
		if got := static["w1"].Vars[v.Name]; got != v.Value {
			t.Errorf("explain says that %s is %v, but the play saw %v", v.Name, v.Value, got)
		}
	}
}

func TestATagCannotRunJinja(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.Write("terraform.tfstate", `{"version": 4, "resources": [{"mode": "managed", "type": "aws_instance", "name": "web", "instances": [
		{"attributes": {"private_ip": "192.0.2.1", "tags": {"Name": "w{{ 6 * 7 }}", "Note": "{{ 6 * 7 }}"}}}]}]}`)
	lab.Write(".ensure-inventory.yml", "sources: [{terraform: terraform.tfstate, groups: web, vars: {v_tags: tags}}]")
	if err := os.Symlink(testlab.Built(t, "ensure-inventory"), lab.Path("script")); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"v_tags": map[string]any{"Name": "w{{ 6 * 7 }}", "Note": "{{ 6 * 7 }}"}}
	if diff := cmp.Diff(want, play(lab, "-i", "script")["w-6-7"].Vars); diff != "" {
		t.Error(diff)
	}
}
