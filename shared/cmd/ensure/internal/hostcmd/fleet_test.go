package hostcmd_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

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
	f.ensure(1, "apply site.yml -i hosts.ini", `^here web1 web2 \(3 hosts\):\n    unchanged=1 changed=0$`, "^4 hosts: 3 unchanged, 1 unreachable$")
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

// Each host has its own sshd here, and so its own home.
func TestFleetRepairHistoryAndUndo(t *testing.T) {
	t.Parallel()
	f := newFleetLab(t)
	other := f.SSHD()
	f.Setenv("ENSURE_CACHE", f.Path("cache"))
	files := []string{f.server.Home + "/motd", other.Home + "/motd", f.Home + "/motd"}
	f.Write("hosts.ini", fmt.Sprintf(`[web]
web1 ansible_ssh_args="-F %s" ensure_state_file=~/state/state.json
web2 ansible_ssh_args="-F %s" ensure_state_file=~/state/state.json
web3 ansible_connection=local
[new]
new1 ansible_connection=local ensure_state_file=~/none/state.json
`, f.server.Config, other.Config))
	want := func(content string) {
		t.Helper()
		for _, file := range files {
			if got := f.Read(file); got != content {
				t.Fatalf("%s holds %q, want %q", file, got, content)
			}
		}
	}
	const web = " -i hosts.ini --limit web"
	f.ensure(0, "file ~/motd good"+web, "^3 hosts: 3 changed$")
	f.Write(files[1], "edited")
	f.ensure(3, "drift --diff"+web, `^web2:\n.*content changed.*\n(.*\n)+    \+edited`, "^3 hosts: 2 clean, 1 drifted$")
	f.ensure(3, "repair --check"+web, "^3 hosts: 2 unchanged, 1 would change$")
	f.ensure(1, "repair -i hosts.ini", "^4 hosts: 2 unchanged, 1 changed, 1 no state$")
	want("good")

	f.ensure(0, "file ~/motd bad"+web)
	runs := regexp.MustCompile(`(?m)^    ([0-9a-f]{8})  `).FindAllStringSubmatch(f.ensure(0, "history -i hosts.ini --limit web1"), -1)
	bad := runs[len(runs)-1][1]
	f.ensure(1, "undo"+web, "give the RUN")
	f.ensure(1, "undo 00000000"+web, "no host has the run")
	want("bad")
	f.ensure(1, "undo "+bad+" -i hosts.ini", "^new1:\n    no state: ", "^4 hosts: 3 changed, 1 no state$")
	want("good")
	f.ensure(0, "dir ~/other -i hosts.ini --limit new1")
	f.ensure(0, "undo "+bad+" -i hosts.ini", "^new1:\n.*no such run", "^4 hosts: 4 unchanged$")
}

func TestFleetHistoryShowsARunOnce(t *testing.T) {
	t.Parallel()
	f := newFleetLab(t, "web1", "web2", "new1")
	f.Setenv("ENSURE_RUN_ID", "deploy")
	for _, host := range []string{"web1", "web2"} {
		f.Write("motd", "old")
		f.ensure(0, "file @/motd new -i hosts.ini --limit "+host)
		time.Sleep(time.Second) // the history's times are in seconds
	}
	f.Write("motd", "edited")
	f.ensure(3, "drift --diff -i hosts.ini", `\Aweb1 web2 \(2 hosts\):\n.*\n    @/motd: edited 20.*Z\n    ---`)
	f.ensure(1, "history -i hosts.ini", `\Aweb1 web2 \(2 hosts\):\n    \w{8}  .*\n      @/motd: .*\n\nnew1:\n    no state: `, "^3 hosts: 2 ok, 1 no state$")
	f.ensure(1, "history -i hosts.ini --limit new1 --json", `"status": "no_state"`)
	f.ensure(1, "state list -i hosts.ini --limit new1 --json", `"status": "no_state"`)
}
