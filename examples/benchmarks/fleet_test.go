package benchmarks

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const fleetClaims, fleetParallel = 100, "32"

// A loopbackFleet is one sshd under many names. Each of its machines has a state
// file and a folder of its own, and the first has lost a line.
type loopbackFleet struct {
	*testlab.Lab
	server   *testlab.SSHD
	machines int
}

func newLoopbackFleet(b *testing.B, machines int) loopbackFleet {
	lab := testlab.New(b)
	testlab.Built(b, "ensure-inventory")
	f := loopbackFleet{lab, lab.SSHD(), machines}
	for machine := range machines {
		site := "resources:\n"
		for claim := range fleetClaims {
			path := lab.Write(fmt.Sprintf("m%d/%d.conf", machine, claim), strings.Repeat("# a comment\n", 80)+"Port 22\n")
			site += "- {kind: line, line: Port 22, path: " + path + "}\n"
		}
		lab.MustRun("ensure", "apply", lab.Write("site.yml", site), "--state-file", fmt.Sprintf("m%d/state.json", machine))
	}
	lab.MustRun("ensure", "drift", "--ssh", "warm-up", "--ssh-config", f.server.Config, "--state-file", lab.Path("m0/state.json"))
	lab.Write("m0/7.conf", "")
	return f
}

// inventory writes one of so many hosts. Past the number of machines, names share them.
func (f loopbackFleet) inventory(hosts int) string {
	var text strings.Builder
	for host := range hosts {
		fmt.Fprintf(&text, "h%d folder=%s ensure_state_file=%[2]s/state.json\n", host, f.Path(fmt.Sprint("m", host%f.machines)))
	}
	return f.Write(fmt.Sprint(hosts, ".ini"), text.String())
}

func (f loopbackFleet) drift(name string, hosts int) contender {
	inventory, drifted := f.inventory(hosts), (hosts+f.machines-1)/f.machines
	return contender{name: name, exit: 3,
		command: func() *exec.Cmd {
			return f.Command("ensure", "drift", "-i", inventory, "--ssh-config", f.server.Config, "--parallel", fleetParallel)
		},
		result: func(stdout string) string {
			if !strings.HasSuffix(stdout, fmt.Sprintf("%d hosts: %d clean, %d drifted\n", hosts, hosts-drifted, drifted)) {
				f.T.Fatalf("%s printed:\n%.2000s", name, stdout)
			}
			return "found"
		}}
}

func (f loopbackFleet) login(name string, hosts int) contender {
	return contender{name: name, command: func() *exec.Cmd {
		return f.Command("sh", "-c", `seq "$0" | xargs -P "$1" -I N ssh -F "$2" hN true`, fmt.Sprint(hosts), fleetParallel, f.server.Config)
	}}
}

func BenchmarkFleet(b *testing.B) {
	f := newLoopbackFleet(b, 100)
	race{workload: "A fleet of 100 hosts with 100 claims each, 32 at a time", rounds: 7, contenders: []contender{
		f.drift("ensure drift -i", 100),
		f.login("ssh true to each", 100),
	}}.run(b)
}

// Ten checks of a hundred are timed as one, since a machine is faster in a burst than under a lasting load.
func BenchmarkFleetOfAThousand(b *testing.B) {
	f := newLoopbackFleet(b, 100)
	hundred := f.drift("100 hosts, ten times over", 100)
	tenTimes := hundred
	tenTimes.command = func() *exec.Cmd {
		once := hundred.command()
		return f.Command("sh", append([]string{"-c", `for _ in $(seq 10); do "$@"; done`, "sh", once.Path}, once.Args[1:]...)...)
	}
	race{workload: "A fleet of ten times the size", rounds: 5, contenders: []contender{
		f.drift("ensure drift -i, 1,000 hosts", 1000), tenTimes,
	}}.run(b)
}

func BenchmarkFleetBesideAnsible(b *testing.B) {
	const hosts = 3
	f := newLoopbackFleet(b, hosts)
	f.UseCollection()
	f.UseSSHD(f.server)
	f.Write("check.yml", fmt.Sprintf(`- hosts: all
  tasks:
    - ansible.builtin.lineinfile: {path: "{{ folder }}/{{ item }}.conf", line: Port 22}
      loop: "{{ range(%d) | list }}"
`, fleetClaims))
	race{workload: "3 hosts with 100 lines each", rounds: 1, contenders: []contender{
		f.drift("ensure drift -i", hosts),
		{name: "ansible-playbook --check, pipelined",
			command: func() *exec.Cmd {
				return f.Command("ansible-playbook", "--check", "-i", f.inventory(hosts), "check.yml")
			},
			result: func(stdout string) string {
				if strings.Count(stdout, "changed: [") != 1 || !strings.Contains(stdout, "changed: [h0] => (item=7)") {
					return stdout
				}
				return "found"
			}},
	}}.run(b)
}
