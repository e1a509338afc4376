package hostcmd_test

import (
	"encoding/json"
	"encoding/xml"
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

// A fleetLab has one sshd, on which each host has a state file of its own.
type fleetLab struct {
	*testlab.Lab
	server *testlab.SSHD
}

// newFleetLab writes hosts.ini. A host whose name starts with down cannot be reached.
func newFleetLab(t *testing.T, hosts ...string) fleetLab {
	lab := testlab.New(t)
	testlab.Built(t, "ensure-inventory")
	f := fleetLab{lab, lab.SSHD()}
	lab.Write("ssh_config", "Host down*\n  ProxyCommand false\n"+lab.Read(f.server.Config))
	inventory := "[all:vars]\nansible_ssh_common_args=-F " + lab.Path("ssh_config") + "\nansible_ssh_timeout=1\n[web]\n"
	for _, line := range hosts {
		inventory += fmt.Sprintf("%s ensure_state_file=%s\n", line, lab.Path("state/"+strings.Fields(line)[0]+"/state.json"))
	}
	lab.Write("hosts.ini", inventory)
	return f
}

// ensure wants the exit code, and each pattern in what is printed. It returns stdout, with the lab's folder as @.
func (f fleetLab) ensure(code int, command string, patterns ...string) string {
	f.T.Helper()
	out := f.Run("ensure", strings.Fields(strings.ReplaceAll(command, "@", f.Dir))...)
	printed := strings.ReplaceAll(out.String(), f.Dir, "@")
	if out.Code != code {
		f.T.Fatalf("ensure %s: exit %d, want %d:\n%s", command, out.Code, code, printed)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(printed) {
			f.T.Errorf("ensure %s: no %s in:\n%s", command, pattern, printed)
		}
	}
	return strings.ReplaceAll(out.Stdout, f.Dir, "@")
}

func TestFleetDrift(t *testing.T) {
	t.Parallel()
	f := newFleetLab(t, "web1", "web2", "web3", "db1", "new1", "down1", "win1 ansible_connection=winrm")
	f.ensure(0, "line @/sshd.conf Port=22 -i hosts.ini --limit web1,web2,web3 --parallel 1", "^3 hosts: 2 unchanged, 1 changed$")
	f.ensure(0, "file @/motd hello -i hosts.ini --limit web2")
	f.ensure(0, "file @/db.conf on -i hosts.ini --limit db1")
	f.ensure(0, "drift -i hosts.ini --limit web1,db1", "^2 hosts: 2 clean$")
	f.ensure(1, "drift -i hosts.ini --limit db1,down1", "^2 hosts: 1 clean, 1 unreachable$")
	f.ensure(1, "drift -i hosts.ini --limit db1,new1", "^2 hosts: 1 clean, 1 no state$")
	f.ensure(0, "drift -i hosts.ini --limit db1,new1 --allow-empty", "^new1:\n    no state$", "^2 hosts: 1 clean, 1 no state$")
	f.ensure(1, "drift -i hosts.ini --limit db1 --manager nobody", "matches --manager nobody", "^1 host: 1 unchecked$")

	f.Write("sshd.conf", "")
	f.Write("motd", "edited")
	f.ensure(3, "drift -i hosts.ini", `\Aweb\{1..3\} \(3 hosts\):\n    @/sshd.conf: line "Port" is missing or changed \(cli\)\n\n`+
		`web2:\n    @/motd: content changed \(cli\)\n\n`,
		`^new1:\n    no state: `, `^down1:\n    unreachable: `, `^win1:\n    failed: ansible_connection is "winrm"`,
		`^7 hosts: 1 clean, 3 drifted, 1 no state, 1 unreachable, 1 failed\n\z`)

	const some = "drift -i hosts.ini --limit web1,db1,new1,down1 --format "
	var document struct {
		Hosts []struct {
			Host, Status, Error string
			Result              *struct{ Paths []string }
		}
		Summary map[string]int
	}
	if err := json.Unmarshal([]byte(f.ensure(3, some+"json")), &document); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, h := range document.Hosts {
		got = append(got, fmt.Sprintln(h.Host, h.Status, h.Error != "", h.Result, document.Summary[h.Status]))
	}
	want := []string{"web1 drifted false &{[@/sshd.conf]} 1\n", "db1 clean false &{[]} 1\n", "new1 no_state true <nil> 1\n", "down1 unreachable true <nil> 1\n"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	metrics := f.ensure(3, some+"prometheus", `^ensure_drifted_paths\{host="db1"\} 0$`, `^ensure_drift\{host="web1",path="@/sshd.conf",.*\} 1$`,
		`^ensure_host_checked\{host="web1"\} 1$`, `^ensure_host_checked\{host="new1"\} 0$`, `^ensure_host_status\{host="down1",status="unreachable"\} 1$`)
	if regexp.MustCompile(`_paths\{host="(down1|new1)"`).MatchString(metrics) {
		t.Errorf("a host that was not checked has counts:\n%s", metrics)
	}

	var junit struct {
		Suites []struct {
			Host     string `xml:"hostname,attr"`
			Failures int    `xml:"failures,attr"`
			Errors   int    `xml:"errors,attr"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(f.ensure(3, some+"junit")), &junit); err != nil || fmt.Sprint(junit.Suites) != "[{web1 1 0} {db1 0 0} {new1 0 1} {down1 0 1}]" {
		t.Errorf("JUnit has %v, %v", junit.Suites, err)
	}
}

func TestFleetApply(t *testing.T) {
	t.Parallel()
	f := newFleetLab(t, "web1", "down1", "web2", "here ansible_connection=local")
	f.Write("motd.txt", "hello\n")
	f.Write("site.yml", "resources:\n- {kind: file, path: "+f.Path("motd")+", source: motd.txt}\n")
	f.ensure(3, "apply site.yml -i hosts.ini --limit !down1 --check --diff", `^here web1 web2 \(3 hosts\):\n    changed +file @/motd`, `^    \+hello$`, "^3 hosts: 3 would change$")
	if f.Exists("motd") {
		t.Error("--check wrote")
	}

	f.ensure(1, "apply site.yml -i hosts.ini --parallel 1 --max-failures 1",
		`^here web2 \(2 hosts\):\n    skipped: not started, as --max-failures 1 was reached$`, "^4 hosts: 1 changed, 1 unreachable, 2 skipped$")
	if f.Read("motd") != "hello\n" || f.Exists("state/web2") {
		t.Error("web1 was not applied, or web2 was")
	}
	f.ensure(1, "apply site.yml -i hosts.ini", "^4 hosts: 3 unchanged, 1 unreachable$")
	f.ensure(0, "state list -i hosts.ini --limit !down1", `^here web1 web2 \(3 hosts\):\n    PATH`, "^3 hosts: 3 ok$")
	f.ensure(0, "apply site.yml -i hosts.ini --limit web1 --json", `"host": "web1",\s+"status": "unchanged",\s+"result": \{\s+"changed": false`)
	f.ensure(2, "lock run --state-file state/web2/state.json -- env -u ENSURE_LOCK_ID "+testlab.Built(t, "ensure")+" apply site.yml -i hosts.ini --limit web1,web2",
		`^web2:\n    locked: `, "^2 hosts: 1 unchanged, 1 locked$")
}

func TestRepeatedSSH(t *testing.T) {
	t.Parallel()
	f := newFleetLab(t)
	f.ensure(0, "dir @/d --ssh a --ssh b --ssh a --ssh-config ssh_config --parallel 1", "^a:\n    changed$", "^2 hosts: 1 unchanged, 1 changed$")
	f.ensure(1, "drift --ssh down1 --ssh b --ssh-config ssh_config --ssh-timeout 1ms", "^2 hosts: 1 clean, 1 unreachable$")
	f.Write("silent", "ProxyCommand sleep 600\n")
	f.ensure(1, "drift --ssh a --ssh b --ssh-config silent --host-timeout 50ms", "not done within --host-timeout 50ms", "^2 hosts: 2 failed$")

	logins := f.server.Connections()
	f.ensure(1, "lock run --ssh a --ssh b --ssh-config ssh_config -- true", "lock run works on one host")
	f.ensure(1, "hcl import @/d --ssh a --ssh b --ssh-config ssh_config", "import works on one host")
	if f.server.Connections() != logins {
		t.Error("a command for one host chose one of two")
	}
}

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
