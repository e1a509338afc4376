package hostcmd_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// withSudoPassword starts a server on which guest logs in, and may use sudo with the password "pass word$1".
func withSudoPassword(lab *testlab.Lab) *testlab.SSHD {
	if os.Getuid() != 0 || runtime.GOOS != "linux" || lab.Run("unshare", "--mount", "true").Code != 0 {
		lab.T.Skip("needs root on Linux and a mount namespace, to give the server users and a sudoers file of its own")
	}
	testlab.Tool(lab.T, "sudo")
	lab.Write("etc/passwd", fmt.Sprintf("root:*:0:0::%s:/bin/sh\nsshd:*:65533:65533::/:/bin/false\nguest:x:60002:60002::/:/bin/sh\n", lab.Home))
	lab.Write("etc/shadow", "guest:$6$ensure$Emp11M3F/ILOVxzzXLbIwBujMz0QEu3IHZZznvdah9mdkjKZP4htfUrOBSL7CkUBqGnO5Zi0axiNKwNNx.7os1:19000::::::\n")
	lab.Write("etc/sudoers", "Defaults !fqdn, !syslog, !pam_acct_mgmt, !pam_session, timestamp_timeout=0\nguest ALL=(ALL) ALL\n")
	return lab.SSHD("unshare", "--mount", "--propagation", "private", "sh", "-ec",
		`for name in passwd shadow sudoers; do mount --bind "$0/$name" /etc/$name; done; exec "$@"`, lab.Path("etc"))
}

func TestEachHostOfAFleetHasItsOwnBecomePassword(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	testlab.Built(t, "ensure-inventory")
	f := fleetLab{lab, withSudoPassword(lab)}
	f.Write("hosts.ini", fmt.Sprintf(`right ansible_become_password='pass word$1'
vaulted
wrong ansible_become_pass='not this'
none
[all:vars]
ansible_user=guest
ansible_become=true
ansible_ssh_common_args=-F %s
ensure_state_file=%s
`, f.server.Config, f.State))
	f.MustRun("ansible-vault", "encrypt", "--vault-password-file", f.Write("vault", "pw\n"), f.Write("host_vars/vaulted.yml", "ansible_become_password: pass word$1\n"))

	const fleet = " -i hosts.ini --vault-password-file vault"
	printed := f.ensure(1, "file @/motd hello"+fleet, `^wrong:\n    failed: (.*\n)*.*did not accept`, `^none:\n    failed: .*a password is required`,
		"^4 hosts: 1 unchanged, 1 changed, 2 failed$")
	f.Write("motd", "edited")
	f.ensure(0, "repair --limit right"+fleet, "^1 host: 1 changed$")
	printed += f.ensure(0, "history --limit vaulted --json"+fleet, `"user": "guest as root"`)
	if all := printed + f.server.Log(); strings.Contains(all, "pass word") || strings.Contains(all, "not this") {
		t.Errorf("a password shows in:\n%s", all)
	}
}
