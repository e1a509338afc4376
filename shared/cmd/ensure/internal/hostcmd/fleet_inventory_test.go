package hostcmd_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestNoHostIsChosenByMistake(t *testing.T) {
	t.Parallel()
	f := newFleetLab(t, "web1", "web2")
	f.Write("empty.ini", "[web]\n")
	for flags, message := range map[string]string{
		"-i hosts.ini --limit=":              "--limit is empty",
		"-i hosts.ini --limit=,":             "names no host",
		"-i hosts.ini --limit web1,wbe2":     "wbe2 matches no host",
		"-i hosts.ini --limit web,!wbe2":     "wbe2 matches no host",
		"-i hosts.ini --limit web,!web":      "leaves no host",
		"-i hosts.ini --limit localhost":     "has no host localhost",
		"-i hosts.ini --ssh web1":            "not both",
		"-i hosts.ini --parallel 0":          "expected 1 or more",
		"-i hosts.ini --max-failures 0":      "1 stops at the first failure",
		"-i empty.ini":                       "the inventory has no host",
		"-i missing.ini":                     "no host was touched",
		"--inventory=":                       "-i is empty",
		"--limit web1":                       "--limit and --vault-password-file need -i",
		"--parallel 2":                       "need -i or --ssh",
		"--ssh a --ssh= --ssh-config silent": "--ssh",
	} {
		f.ensure(1, "dir @/d "+flags, message)
	}
	if f.Exists("d") || f.server.Connections() > 0 {
		t.Error("a host was worked on")
	}
}

func TestFleetFromTerraformState(t *testing.T) {
	t.Parallel()
	f := newFleetLab(t)
	f.Write("terraform.tfstate", `{"version": 4, "resources": [{"mode": "managed", "type": "ensure_host", "name": "web",
		"instances": [{"attributes": {"name": "web1", "groups": ["web"]}}]}]}`)
	f.ensure(0, "dir @/d -i terraform.tfstate --limit web --ssh-config ssh_config", "^web1:\n    changed$")
}

func TestFleetReadsAVault(t *testing.T) {
	t.Parallel()
	f := newFleetLab(t, "web1")
	f.MustRun("ansible-vault", "encrypt", "--vault-password-file", f.Write("password", "pw\n"), f.Write("group_vars/web.yml", "ansible_host: down1\n"))
	if out := f.Run("ensure", "drift", "-i", "hosts.ini"); out.Code != 1 || !strings.Contains(out.Stderr, "give --vault-password-file") || strings.Contains(out.Stderr, "--skip") {
		t.Errorf("without the password: exit %d:\n%s", out.Code, out)
	}
	f.ensure(1, "drift -i hosts.ini --vault-password-file password", "unreachable: ssh down1")
}

func TestFleetBecomesRoot(t *testing.T) {
	t.Parallel()
	testlab.Tool(t, "sudo")
	if os.Geteuid() != 0 {
		t.Skip("needs root, whom sudo asks for no password")
	}
	f := newFleetLab(t, "plain", "raised ansible_become=true")
	f.Setenv("ENSURE_CACHE", f.Path("cache"))
	f.Write("who", "#!/bin/sh\necho \"sudo:$SUDO_UID\" >>"+f.Path("log")+"\n")
	for _, host := range []string{"plain", "raised"} {
		f.MustRun("ensure", "file", f.Path(host), "x", "--validate", "sh "+f.Path("who")+" %s", "-i", "hosts.ini", "--limit", host)
	}
	if got := f.Read("log"); got != "sudo:\nsudo:0\n" {
		t.Errorf("the hosts ran as:\n%s", got)
	}
}

// Each tool's ssh is one that connects to nothing, and notes what its arguments amount to.
func TestFleetConnectsAsAnsibleDoes(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	testlab.Built(t, "ensure-inventory")
	spy := lab.Write("bin/ssh", fmt.Sprintf(`#!/bin/sh
case " $* " in *" -G "*) exec %[1]s -F none "$@";; esac
config=$(%[1]s -F none -G "$@" | grep -E '^(hostname|user|port|identityfile|proxyjump|proxycommand|userknownhostsfile|addressfamily) ')
case "$*" in *"sudo "*) config="$config sudo";; esac
echo $config >>"$NOTES"
exit 1
`, testlab.Tool(t, "ssh")))
	if err := os.Chmod(spy, 0o755); err != nil {
		t.Fatal(err)
	}
	lab.Setenv("PATH", filepath.Dir(spy)+":"+filepath.Dir(testlab.Tool(t, "ansible"))+":"+os.Getenv("PATH"))
	lab.Setenv("ANSIBLE_REMOTE_PORT", "2200")
	lab.Setenv("ANSIBLE_CONFIG", lab.Write("conf/ansible.cfg", `[defaults]
remote_user = from-cfg
remote_port = 2100
private_key_file = `+lab.Write("cfg-key", "")+`
[inventory]
export = true
[privilege_escalation]
become = true
[ssh_connection]
ssh_extra_args = -o ProxyCommand="nc -x gate %h %p"
`))
	lab.Write("group_vars/grouped.yml", "ansible_user: from-group\nansible_become: no\nansible_become_password: '{{ 1 }}'\n")
	lab.Write("hosts.ini", `plain
aliases ansible_host=a ansible_ssh_host=b ansible_user=a ansible_ssh_user=b ansible_port=1 ansible_ssh_port=2
key ansible_ssh_private_key_file=`+lab.Write("host-key", "")+`
root ansible_user=root
same ansible_user=app ansible_become_user=app
first ansible_port=1 ansible_ssh_args='-o Port=3 -o "User first"'
later ansible_port=1 ansible_ssh_common_args='-o Port=4 -4 -oUserKnownHostsFile=/dev/null'
jump ansible_ssh_extra_args='-J me@gate:2222'
with-port:2022
[grouped]
member
`)
	notes := func(program string, args ...string) []string {
		lab.Setenv("NOTES", lab.Write(program+".notes", ""))
		t.Log(lab.Run(program, args...))
		return slices.Sorted(strings.Lines(lab.Read(program + ".notes")))
	}
	want := notes("ansible", "all", "-i", "hosts.ini", "-m", "raw", "-a", "true")
	if diff := cmp.Diff(want, notes("ensure", "drift", "-i", "hosts.ini")); diff != "" || len(want) != 10 {
		t.Errorf("for %d hosts (-ansible +ensure):\n%s", len(want), diff)
	}
}

func TestFleetRefusesWhatItCannotHonour(t *testing.T) {
	t.Parallel()
	f := newFleetLab(t)
	const become = "ansible_become: true, "
	cases := map[string]string{
		`ansible_host: "{{ address }}"`:                                 "ansible_host is a template",
		`ansible_host: !unsafe "{{ address }}"`:                         "expected a host name",
		`ansible_host: -oProxyCommand=x`:                                "expected a host name",
		`ansible_user: [a]`:                                             "ansible_user is a list",
		`ansible_port: .inf`:                                            "ansible_port gives the port",
		`ansible_ssh_pass: hunter2`:                                     "ansible_ssh_pass is set, but ensure cannot log in with a password",
		`ansible_connection: docker`:                                    `ansible_connection is "docker"`,
		`ansible_ssh_executable: tsh`:                                   `ansible_ssh_executable is "tsh"`,
		`ansible_shell_type: powershell`:                                `ansible_shell_type is "powershell"`,
		`ansible_ssh_extra_args: -S hunter2`:                            "ansible_ssh_extra_args holds -S",
		`ansible_ssh_extra_args: "-o 'hunter2"`:                         "has a quote that does not end",
		`ansible_ssh_extra_args: -o ProxyCommand=sshpass hunter2`:       "a word that is no flag",
		`ansible_ssh_extra_args: -o Nonsense=1`:                         "nonsense",
		`ansible_become: maybe`:                                         "expected true or false",
		`ensure_state_file: "{{ home }}/s"`:                             "ensure_state_file is a template",
		become + `ansible_become_method: doas`:                          `ansible_become_method is "doas"`,
		become + `ansible_become_user: postgres`:                        `ansible_become_user is "postgres"`,
		become + `ansible_become_flags: -i`:                             `ansible_become_flags holds "-i"`,
		become + `ansible_become_pass: "{{ hunter2 }}"`:                 "ansible_become_pass is a template",
		become + `ansible_become_pass: !vault "$ANSIBLE_VAULT;1.1;A"`:   "ansible_become_pass is a vaulted value",
		become + `ansible_connection: local, ansible_become_user: none`: "cannot become another user",
	}
	inventory, patterns := "all:\n  hosts:\n    good:\n", []string{fmt.Sprintf("1 changed, %d failed$", len(cases))}
	for vars, message := range cases {
		host := fmt.Sprint("bad", len(patterns))
		inventory += fmt.Sprintf("    %s: {%s}\n", host, vars)
		patterns = append(patterns, `\b`+host+`\b.*:\n(    .*\n)*    .*`+regexp.QuoteMeta(message))
	}
	f.Write("hosts.yml", inventory)
	out := f.ensure(1, "dir @/d -i hosts.yml --ssh-config ssh_config", patterns...)
	if f.server.Connections() != 1 || strings.Contains(out, "hunter2") {
		t.Errorf("after %d logins, it printed:\n%s", f.server.Connections(), out)
	}
	if shown := f.MustRun("ensure-inventory", "connections", "-i", "hosts.yml").Stdout; strings.Contains(shown, `"text": "hunter2"`) {
		t.Errorf("a password is shown without --show-secrets:\n%s", shown)
	}
}
