package host_test

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// hostWithSudo starts a server on which deploy and admin may use sudo, and guest only
// with a password. Root's home there is the lab's folder "root".
func (l lab) hostWithSudo() *testlab.SSHD {
	if os.Getuid() != 0 || runtime.GOOS != "linux" || l.Run("unshare", "--mount", "true").Code != 0 {
		l.T.Skip("needs root on Linux and a mount namespace, to give the server users and a sudoers file of its own")
	}
	testlab.Tool(l.T, "sudo")
	l.must(os.Mkdir(l.Path("root"), 0o700))
	l.Write("passwd", fmt.Sprintf("root:*:0:0::%s:/bin/sh\nsshd:*:65533:65533::/:/bin/false\n"+
		"deploy:*:60001:60001::/:/bin/sh\nguest:*:60002:60002::/:/bin/sh\nadmin:*:60003:60003::/:/bin/sh\n", l.Path("root")))
	l.Write("sudoers", "Defaults !fqdn, !syslog, !pam_acct_mgmt, !pam_session\ndeploy,admin ALL=(ALL) NOPASSWD: /bin/sh\nguest ALL=(ALL) ALL\n")
	server := l.SSHD("unshare", "--mount", "--propagation", "private", "sh", "-ec",
		`mount --bind "$0/passwd" /etc/passwd; mount --bind "$0/sudoers" /etc/sudoers; exec "$@"`, l.Dir)
	l.chmod(server.Tmp, 0o1777)
	return server
}

func TestSudoOverSSH(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		server := l.hostWithSudo()
		const original = "[db]\nport = 1\n"
		l.writeAll(map[string]string{"root/app.ini": original, "root/motd": "theirs\n"})
		l.config(`
variable "user" { default = "deploy" }
variable "sudo" { default = null }
provider "ensure" {
  ssh = { host = "web", user = var.user, sudo = true, config_file = "` + server.Config + `" }
  state_file = "` + l.State + `"; plugin_dirs = ["` + l.iniPlugin() + `"]
}
resource "ensure_file" "motd" {; path = "~/motd"; content = "ours\n"; }
resource "ensure_file" "new" {; path = "@/root/new"; source = "passwd"; ssh = { sudo = var.sudo }; }
resource "ensure_custom" "port" {; kind = "ini"; path = "~/app.ini"; options = { section = "db", key = "port", value = 2 }; }`)
		l.wantFailure("apply -auto-approve -var=user=guest", "sudo: a password is required")
		l.wantFailure("apply -auto-approve -var=sudo=false -target=ensure_file.new", "permission denied")
		l.want(map[string]string{"root/motd": "theirs\n", "root/new": absent})

		// The lock's ID has to pass through both ssh and sudo.
		l.MustRun("ensure", "lock", "run", "--", testlab.Tool(t, l.Program), "apply", "-auto-approve")
		applied := map[string]string{"root/motd": "ours\n", "root/new": l.Read("passwd"), "root/app.ini": "[db]\nport = 2\n"}
		l.want(applied)
		var stat syscall.Stat_t
		l.must(syscall.Stat(l.Path("root/new"), &stat))
		if stat.Uid != 0 {
			t.Errorf("the new file belongs to %d, want root", stat.Uid)
		}
		l.WantNoChanges()

		l.Write("root/new", "edited\n")
		l.wantFailure("plan -var=user=guest", "Cannot refresh ~/motd", "sudo: a password is required")
		l.wantSaid(l.Apply(), "0 added, 1 changed")
		l.want(applied)

		// Another login that leads to the same account loses nothing.
		l.wantQuiet(l.Apply("-destroy", "-var=user=admin"))
		l.want(map[string]string{"root/motd": "theirs\n", "root/new": absent, "root/app.ini": original})
	})
}
