package hostcmd_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestFlagsOutrankAHostsVariables(t *testing.T) {
	f := newFleetLab(t, "web1")
	f.ensure(0, "dir @/d -i hosts.ini --state-file @/given/state.json")
	if !f.Exists("given/state.json") || f.Exists("state/web1") {
		t.Error("the claim is not in the state file that the flag names")
	}
	f.Write("silent", "ProxyCommand false\n")
	f.ensure(1, "drift -i hosts.ini --ssh-config silent --ssh-timeout 1ms", "^1 host: 1 unreachable$")
}

func TestHostKeyCheckingAcceptsOnlyANewKey(t *testing.T) {
	f := newFleetLab(t, "strict", "lax ansible_host_key_checking=false")
	f.Write(f.server.KnownHosts, "")
	f.ensure(1, "dir @/d -i hosts.ini --limit strict", `^strict:\n +failed: .*not trusted`)
	f.ensure(0, "dir @/d -i hosts.ini --limit lax")
	f.Write(f.server.KnownHosts, fmt.Sprintf("[127.0.0.1]:%d %s", f.server.Port, f.Read(f.server.Key+".pub")))
	f.ensure(1, "dir @/d -i hosts.ini --limit lax", `^lax:\n +failed: .*not trusted`)
}

func TestAnInterruptedFleetStillReports(t *testing.T) {
	f := newFleetLab(t, "web1", "web2")
	f.Write("silent", "ProxyCommand sh -c 'touch "+f.Path("started")+"; exec cat >/dev/null'\n")
	var report strings.Builder
	cmd := f.Command("ensure", "drift", "-i", "hosts.ini", "--parallel=1", "--ssh-config=silent", "--ssh-timeout=10m")
	cmd.Stdout, cmd.Stderr = &report, &report
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, f.Lab, "started")
	_ = cmd.Process.Signal(os.Interrupt)
	if err := cmd.Wait(); err == nil || !strings.Contains(report.String(), "web2:\n    skipped: ") {
		t.Errorf("want a failure that names the skipped host, got %v:\n%s", err, &report)
	}
}

func TestAHostsOwnKeyAndBecomeAreHonoured(t *testing.T) {
	f := newFleetLab(t, "web1 ansible_become=false")
	f.Setenv("ENSURE_CACHE", f.Path("cache"))
	f.MustRun("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "own")
	f.Write(f.server.Key+".pub", f.Read("own.pub"))
	f.Write("host_vars/web1.yml", fmt.Sprintf("ansible_private_key: %q", f.Read("own")))
	f.Write("no-sudo", `test -z "$SUDO_UID"`)
	f.MustRun("ensure", "file", f.Path("f"), "x", "--validate", "sh "+f.Path("no-sudo")+" %s", "-i", "hosts.ini", "--ssh-sudo")
}
