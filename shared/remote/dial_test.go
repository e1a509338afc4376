package remote_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// otherKey makes a key that the server does not have, and returns its public half.
func (r *rig) otherKey() string {
	r.MustRun("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "other")
	return r.Read("other.pub")
}

// attempts makes ssh log each try to connect, and returns their count.
func (r *rig) attempts() func() int {
	log := r.Write("attempts", "")
	script := fmt.Sprintf("#!/bin/sh\ncase $2 in ConnectTimeout=*) echo >>%s;; esac\nexec %s \"$@\"\n", log, testlab.Tool(r.T, "ssh"))
	r.must(os.Chmod(r.Write("bin/ssh", script), 0o755))
	r.T.Setenv("PATH", r.Path("bin")+":"+os.Getenv("PATH"))
	return func() int { return len(r.Read(log)) }
}

func TestAJumpHost(t *testing.T) {
	r := newRig(t)
	jump := r.SSHD()
	r.configure(fmt.Sprintf("Host web\n ProxyJump jump\nHost jump\n Port %d\n IdentityFile %s\n UserKnownHostsFile %s", jump.Port, jump.Key, jump.KnownHosts))
	r.target.HostKey = r.Read(r.sshd.KnownHosts)
	// ssh hands this path to a shell, and expands % in the key's.
	hostile := "a b;$(touch hacked)`touch hacked`'%h${HOME}"
	t.Chdir(r.Dir)
	r.target.ConfigFile = r.Write(hostile+".conf", strings.Replace(r.Read("ssh_config"), "IdentityFile "+r.sshd.Key, "", 1))
	r.target.IdentityFile = r.Write(hostile+".key", r.Read(r.sshd.Key))
	r.must(os.Chmod(r.target.IdentityFile, 0o600))
	r.must(os.Mkdir("scratch", 0o700))
	t.Setenv("TMPDIR", r.Path("scratch"))
	r.works()
	if left := r.glob("scratch/*"); jump.Connections() != 1 || r.Exists("hacked") || left != nil {
		t.Errorf("%d connections to the jump host; hacked: %v; left: %v", jump.Connections(), r.Exists("hacked"), left)
	}

	r.Write(jump.KnownHosts, "")
	if err := r.fails("jump host"); !errors.Is(err, remote.ErrHostKey) {
		t.Errorf("an unknown jump host: %v", err)
	}
}

func TestAWrongHostKeyFailsAtOnce(t *testing.T) {
	r := newRig(t)
	right, other, attempts := r.Read(r.sshd.KnownHosts), r.otherKey(), r.attempts()
	wrong := fmt.Sprintf("[127.0.0.1]:%d %s", r.sshd.Port, other)
	for i, c := range []struct{ name, knownHosts, hostKey, config string }{
		{name: "unknown"},
		{name: "unknown, and ssh would ask", config: "StrictHostKeyChecking ask"},
		{name: "changed", knownHosts: wrong},
		{name: "changed, with checks off", knownHosts: wrong, config: "StrictHostKeyChecking no"},
		{name: "known, but not host_key", knownHosts: right, hostKey: other, config: "StrictHostKeyChecking no\nNoHostAuthenticationForLocalhost yes"},
	} {
		r.Write(r.sshd.KnownHosts, c.knownHosts)
		r.configure(c.config)
		r.target.HostKey = c.hostKey
		if err := r.fails("host_key"); !errors.Is(err, remote.ErrHostKey) || errors.Is(err, remote.ErrUnreachable) || attempts() != i+1 {
			t.Errorf("%s: after %d attempts in all: %v", c.name, attempts(), err)
		}
	}
	r.wantConnections(0)

	r.Write(r.sshd.KnownHosts, wrong)
	r.target.HostKey = other + "# from ssh-keyscan\r\n" + right
	r.works()
	r.wantFile(r.sshd.KnownHosts, wrong)
}

func TestEachHostOfAConfigKeepsItsOwnKeyPolicy(t *testing.T) {
	r := newRig(t)
	fresh, changed := r.Write("fresh", ""), r.Write("changed", fmt.Sprintf("[127.0.0.1]:%d %s", r.sshd.Port, r.otherKey()))
	r.configure("Host lax\n StrictHostKeyChecking no\nHost lax unknown\n UserKnownHostsFile " + fresh +
		"\nHost changed\n StrictHostKeyChecking no\n UserKnownHostsFile " + changed + "\nHost *")
	r.works()
	for _, r.target.Host = range []string{"unknown", "changed"} {
		if err := r.fails(); !errors.Is(err, remote.ErrHostKey) {
			t.Errorf("%s: got %v", r.target.Host, err)
		}
	}
	r.target.Host = "lax"
	r.works()

	r.target.Host, r.target.SSHOptions = "changed", "StrictHostKeyChecking=no"
	if err := r.fails(); !errors.Is(err, remote.ErrHostKey) {
		t.Errorf("with an option that turns checks off: got %v", err)
	}
}

func TestHostKeyIsCheckedBesideAnOpenMasterConnection(t *testing.T) {
	r := newRig(t)
	r.configure("ControlMaster auto\nControlPersist 10m\nControlPath " + r.sshd.Sockets + "/master")
	r.must(r.Command("ssh", "-F", r.target.ConfigFile, "web", "true").Run())
	r.works()
	r.wantConnections(1)
	r.target.HostKey = r.otherKey()
	if err := r.fails(); !errors.Is(err, remote.ErrHostKey) {
		t.Errorf("got %v", err)
	}
}

func TestAHostThatStartsLateIsRetried(t *testing.T) {
	r := newRig(t)
	relay, attempts := r.relay(), r.attempts()
	host, result := r.host(), make(chan error)
	go func() { result <- r.try(host, r.file("late", "here")) }()
	r.eventually("tried twice", func() bool { return attempts() >= 2 })
	relay.open()
	r.must(<-result)
	r.wantFile("late", "here")
}

func TestAnUnreachableHostIsAnErrorAndNeverAMissingFile(t *testing.T) {
	r := newRig(t)
	r.relay()
	r.target.ConnectTimeout = 500 * time.Millisecond
	host, attempts := r.host(), r.attempts()
	_, err := host.Observe(t.Context(), r.file("any", ""))
	r.wantError(err, r.target.String(), "connect_timeout")
	if !errors.Is(err, remote.ErrUnreachable) || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	before := attempts()
	if err := r.try(host, r.file("any", "")); !errors.Is(err, remote.ErrUnreachable) || attempts() != before {
		t.Errorf("the next request made %d more attempts: %v", attempts()-before, err)
	}
}

func TestARefusedLoginSaysSo(t *testing.T) {
	r := newRig(t)
	r.Write(r.sshd.Key+".pub", r.otherKey())
	r.target.ConnectTimeout = time.Millisecond
	_ = r.fails("Permission denied")
}

func TestCloseEndsTheRetries(t *testing.T) {
	r := newRig(t)
	r.relay()
	r.target.ConnectTimeout = time.Hour
	client, attempts, result := r.client(), r.attempts(), make(chan error)
	go func() { result <- r.try(client.Host(engine.Config{}), r.file("any", "")) }()
	r.eventually("tried", func() bool { return attempts() > 0 })
	r.must(client.Close())
	r.wantError(<-result, "closed")
	r.wantError(r.try(client.Host(engine.Config{}), r.file("any", "")), "closed")
}

func TestLocalFaultsAreNamedAndNotRetried(t *testing.T) {
	r := newRig(t)
	r.target.ConnectTimeout = time.Hour
	r.target.IdentityFile = r.Path("no-key")
	if err := r.fails("identity_file", "no-key"); errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing key reads as a missing file: %v", err)
	}
	r.target.IdentityFile = ""
	r.configure("Hots web")
	_ = r.fails("ssh_config", "line 1", "hots")
	r.configure("")
	t.Setenv("ENSURE_MODULE_DIR", r.Dir)
	_ = r.fails("ensure-module_" + runtime.GOOS + "_" + runtime.GOARCH)
	t.Setenv("PATH", r.Dir)
	_ = r.fails("install the OpenSSH client")
}

func TestNoiseAndInteractiveSettingsDoNoHarm(t *testing.T) {
	r := newRig(t)
	noise := `head -c 9000 /dev/zero; echo warning >&2; printf 'Welcome'; eval \"$SSH_ORIGINAL_COMMAND\"`
	r.Write(r.sshd.Key+".pub", `command="`+noise+`" `+r.Read(r.sshd.Key+".pub"))
	r.configure("ForkAfterAuthentication yes\nRequestTTY force\nStdinNull yes\nSessionType none\nRemoteCommand tmux\nPermitLocalCommand yes\nLocalCommand touch " + r.Path("local"))
	r.works()
	if r.Exists("local") {
		t.Error("LocalCommand ran")
	}
}

func TestSudo(t *testing.T) {
	if os.Getuid() != 0 || runtime.GOOS != "linux" {
		t.Skip("needs root on Linux, to give the server users and a sudoers file of its own")
	}
	testlab.Tool(t, "sudo")
	etc := testlab.New(t)
	if etc.Run("unshare", "--mount", "true").Code != 0 {
		t.Skip("needs root, with the right to make a mount namespace")
	}
	etc.Write("passwd", fmt.Sprintf("root:*:0:0::%s:/bin/sh\nsshd:*:65533:65533::/:/bin/false\n"+
		"deploy:*:60001:60001::/:/bin/sh\nguest:x:60002:60002::/:/bin/sh\n", etc.Home))
	etc.Write("shadow", "guest:$6$ensure$Emp11M3F/ILOVxzzXLbIwBujMz0QEu3IHZZznvdah9mdkjKZP4htfUrOBSL7CkUBqGnO5Zi0axiNKwNNx.7os1:19000::::::\n")
	etc.Write("sudoers", "Defaults !fqdn, !syslog, !pam_acct_mgmt, !pam_session\ndeploy ALL=(ALL) NOPASSWD: ALL\nguest ALL=(ALL) ALL\n")
	r := newRig(t, "unshare", "--mount", "--propagation", "private", "sh", "-ec",
		`for name in passwd shadow sudoers; do mount --bind "$0/$name" /etc/$name; done; exec "$@"`, etc.Dir)
	r.must(os.Chmod(r.sshd.Tmp, 0o777|os.ModeSticky))

	r.target.User = "deploy"
	_ = r.fails("permission denied")

	lease, err := r.local("").Lock(t.Context(), "terraform")
	r.must(err)
	t.Setenv("ENSURE_LOCK_ID", lease.ID)
	r.target.Sudo = true
	r.works()
	r.must(lease.Release())
	for _, cache := range []string{r.sshd.Tmp + "/ensure-modules-60001", etc.Home + "/.cache/ensure-modules"} {
		if len(r.glob(filepath.Join(cache, "ensure-module_*"))) != 1 {
			t.Errorf("no module in %s", cache)
		}
	}

	r.target.User = "guest"
	if err := r.fails("sudo", "password"); errors.Is(err, remote.ErrUnreachable) {
		t.Errorf("a refusal by sudo was retried: %v", err)
	}
	r.target.SudoPassword = "not this"
	if err := r.fails("did not accept sudo_password", "1 incorrect password attempt"); strings.Contains(err.Error(), "not this") {
		t.Errorf("the error quotes the password: %v", err)
	}
	r.target.SudoPassword = "pass word$1"
	r.works()
	r.target.User = "deploy" // whom sudo does not ask
	r.works()
}

func TestALoginThatRunsNoCommandIsQuoted(t *testing.T) {
	r := newRig(t)
	r.Write(r.sshd.Key+".pub", `command="printf 'Log in as \033admin.'; exit 142" `+r.Read(r.sshd.Key+".pub"))
	_ = r.fails("exit status 142", "the login printed: Log in as admin.")
	r.wantConnections(1)
}
