package benchmarks

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// BenchmarkServices checks 20 units that are running and enabled already.
func BenchmarkServices(b *testing.B) {
	lab := testlab.New(b)
	manager := lab.Systemd()
	lab.UseCollection()
	lab.UseSSHD(lab.SSHD())
	var units, entries, tasks []string
	for i := range 20 {
		unit := fmt.Sprintf("app%d.service", i)
		manager.Unit(unit, "[Service]\nExecStart=/bin/sleep infinity\n[Install]\nWantedBy=default.target\n")
		units = append(units, unit)
		entries = append(entries, fmt.Sprintf("{kind: service, name: %s, scope: user, running: true, enabled: true}", unit))
		tasks = append(tasks, fmt.Sprintf("{ansible.builtin.systemd_service: {name: %s, scope: user, state: started, enabled: true}}", unit))
	}
	manager.Ctl(append([]string{"enable", "--now"}, units...)...)
	resources := "{resources: [" + strings.Join(entries, ", ") + "]}"
	lab.Write("site.yml", resources)
	lab.Write("batch.yml", "[{hosts: all, tasks: [{ensure.core.batch: "+resources+"}]}]")
	lab.Write("builtin.yml", "[{hosts: all, tasks: ["+strings.Join(tasks, ", ")+"]}]")
	lab.Write("floor.yml", "[{hosts: all, tasks: [{debug: {}}]}]")
	lab.MustRun("ansible-playbook", "-i", "target,", "batch.yml") // which delivers the module

	run := func(name, program string, args ...string) contender {
		return contender{name: name, command: func() *exec.Cmd { return lab.Command(program, args...) },
			result: func(stdout string) string { return fmt.Sprint("unchanged: ", strings.Contains(stdout, "changed=0")) }}
	}
	builtin := run("20 ansible.builtin.systemd_service tasks", "ansible-playbook", "-i", "target,", "builtin.yml")
	race{workload: "20 unchanged services, from a playbook over SSH", rounds: 3, contenders: []contender{
		run("one ensure.core.batch", "ansible-playbook", "-i", "target,", "batch.yml"),
		builtin,
		run("one debug task: Ansible's own start", "ansible-playbook", "-i", "target,", "floor.yml"),
	}}.run(b)
	race{workload: "20 unchanged services, from an apply file", rounds: 3, contenders: []contender{
		run("ensure apply", "ensure", "apply", "site.yml"), builtin,
	}}.run(b)
}
