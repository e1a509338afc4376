package fleet_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestTheTimerFeedsPrometheus(t *testing.T) {
	lab := testlab.New(t)
	systemd := lab.Systemd()
	sshd := lab.SSHD()
	lab.Copy("examples/fleet", ".")
	lab.Write("hosts", fmt.Sprintf("web1\nnew1 ensure_state_file=%s\n[all:vars]\nansible_ssh_common_args=-F %s\n", lab.Path("none"), sshd.Config))
	lab.MustRun("ensure", "file", lab.Path("motd"), "hello")
	lab.Write("motd", "edited")

	systemd.Unit("ensure-drift.service", lab.Read("ensure-drift.service"))
	systemd.Unit("ensure-drift.timer", lab.Read("ensure-drift.timer"))
	systemd.Unit("ensure-drift.service.d/lab.conf", fmt.Sprintf("[Service]\nUser=\nEnvironment=INVENTORY=%s METRICS=%s PATH=%s:%s:/usr/bin:/bin\n",
		lab.Path("hosts"), lab.Path("ensure.prom"), filepath.Dir(testlab.Built(t, "ensure-inventory")), filepath.Dir(testlab.Tool(t, "ssh"))))
	systemd.Ctl("daemon-reload")
	systemd.Ctl("start", "ensure-drift.timer")
	if unit, next := systemd.Show("ensure-drift.timer", "Unit"), systemd.Show("ensure-drift.timer", "TimersCalendar"); unit != "ensure-drift.service" || !strings.Contains(next, ":00/15:") {
		t.Errorf("the timer starts %s at %s", unit, next)
	}
	systemd.Ctl("stop", "ensure-drift.timer")

	systemd.Ctl("start", "ensure-drift.service")
	metrics := lab.Read("ensure.prom")
	wanted := []string{`ensure_drifted_paths{host="web1"} 1`, `ensure_host_checked{host="new1"} 0`}
	for _, want := range append(wanted, regexp.MustCompile(`ensure_\w+`).FindAllString(lab.Read("alerts.yml"), -1)...) {
		if !strings.Contains(metrics, "\n"+want) {
			t.Errorf("no %s in:\n%s", want, metrics)
		}
	}

	lab.Write("hosts", "[broken\n")
	if out := lab.Run("systemctl", "--user", "start", "ensure-drift.service"); out.Code == 0 || lab.Read("ensure.prom") != metrics {
		t.Errorf("with a broken inventory the unit must fail and keep the metrics; it exited %d", out.Code)
	}
}
