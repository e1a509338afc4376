package hardening_test

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A server is a real sshd on a loopback port, run as the unit "lab-sshd" with the
// example's configuration.
type server struct {
	*testlab.Lab
	config, port string
}

func startServer(t *testing.T) server {
	t.Parallel()
	lab := testlab.New(t)
	manager := lab.Systemd()
	lab.Copy("examples/sshd-hardening", ".")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := server{lab, lab.Path("sshd_config"), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	_ = listener.Close()
	lab.MustRun("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "host_key")
	lab.Write(s.config, fmt.Sprintf("ListenAddress 127.0.0.1:%s\nHostKey %s\nPidFile none\n%s", s.port, lab.Path("host_key"), lab.Read(s.config)))
	manager.Unit("lab-sshd.service", fmt.Sprintf("[Service]\nExecStart=%s -D -f %s -E %s\nExecReload=/bin/sh -c 'kill -HUP $MAINPID'\n",
		testlab.Tool(t, "sshd"), s.config, lab.Write("sshd.log", "")))
	// The lab's sshd makes the folder that every sshd of this build needs.
	lab.UseSSHD(lab.SSHD())
	manager.Ctl("start", "lab-sshd")
	s.want(0, true)
	return s
}

// want asks the running server which ways of logging in it offers.
func (s server) want(reloads int, passwords bool) {
	s.T.Helper()
	for deadline := time.Now().Add(time.Minute); strings.Count(s.Read("sshd.log"), "Server listening") <= reloads && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	said := s.Run("ssh", "-F", "/dev/null", "-p", s.port, "-o", "PreferredAuthentications=none", "-o", "BatchMode=yes",
		"-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null", "127.0.0.1", "true").Stderr
	if !strings.Contains(said, "Permission denied (") || strings.Contains(said, "password") != passwords {
		s.T.Fatalf("want passwords to be offered: %v; ssh said:\n%s", passwords, said)
	}
	if log := s.Read("sshd.log"); strings.Count(log, "Received SIGHUP") != reloads {
		s.T.Fatalf("want %d reloads:\n%s", reloads, log)
	}
}

func (s server) wantRefused(out testlab.Output) {
	s.T.Helper()
	if out.Code == 0 || !strings.Contains(out.String(), "validate (sshd)") || strings.Contains(s.Read(s.config), "maybe") {
		s.T.Fatalf("a bad setting was not refused:\n%s", out)
	}
}

func TestTerraformReloadsSSHDOnce(t *testing.T) {
	s := startServer(t)
	tf := s.Terraform("terraform")
	s.Setenv("TF_VAR_config", s.config)
	s.Setenv("TF_VAR_unit", "lab-sshd")
	tf.MustRun("terraform", "fmt", "-check", "-diff")
	tf.MustRun("terraform", "init")
	s.wantRefused(tf.Run("terraform", "apply", "-auto-approve", `-var=settings={X11Forwarding="maybe"}`))
	tf.Apply()
	tf.WantNoChanges()
	s.want(1, false)
}

func TestAnsibleReloadsSSHDOnce(t *testing.T) {
	s := startServer(t)
	s.UseCollection()
	args := []string{"-i", "target,", "-e", "unit=lab-sshd", "-e", "config=" + s.config, "site.yml"}
	s.wantRefused(s.Run("ansible-playbook", append(args, "-e", `{"settings": {"X11Forwarding": "maybe"}}`)...))
	for _, summary := range []string{"changed=2", "changed=0"} {
		if out := s.MustRun("ansible-playbook", args...); !strings.Contains(out.Stdout, summary) {
			t.Fatalf("want %s:\n%s", summary, out)
		}
	}
	s.want(1, false)
}

func TestTheConfigurationInTheREADME(t *testing.T) {
	s := startServer(t)
	_, config, _ := strings.Cut(s.Read(testlab.Root(t)+"/README.md"), "```terraform\n")
	config, _, _ = strings.Cut(config, "```")
	tf := s.Terraform("terraform")
	s.Write("main.tf", strings.NewReplacer("/etc/ssh/sshd_config", s.config, `"ssh"`, `"lab-sshd"`, `"sshd -t`, `"`+testlab.Tool(t, "sshd")+" -t",
		"sudo = true", fmt.Sprintf("config_file = %q", s.SSHD().Config)).Replace(config))
	tf.MustRun("terraform", "init")
	if out := tf.MustRun("terraform", "apply", "-auto-approve"); !strings.Contains(out.Stdout, "2 added") || !strings.Contains(s.Read(s.config), "\nPermitRootLogin no\n") {
		t.Errorf("the line was not written:\n%s", out)
	}
	tf.WantNoChanges()
	s.want(1, true)
}
