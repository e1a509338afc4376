package remote_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

func TestAPrivateKeyIsUsedFromMemory(t *testing.T) {
	r := newRig(t)
	r.target.ConfigFile = r.Write("ssh_config", strings.Replace(r.Read(r.sshd.Config), "IdentityFile "+r.sshd.Key, "IdentityFile none", 1))
	// The scratch files are copied while ssh runs, since they are gone afterwards.
	r.configure("Match exec \"cat $TMPDIR/ensure-ssh*/* >>" + r.Path("scratch.log") + "; true\"")
	r.must(os.Mkdir(r.Path("scratch"), 0o700))
	t.Setenv("TMPDIR", r.Path("scratch"))
	for i, format := range []string{"-t ed25519", "-t ecdsa -m PKCS8", "-t rsa -b 2048 -m PEM"} {
		name := fmt.Sprint("key", i)
		r.MustRun("ssh-keygen", append(strings.Fields(format), "-q", "-N", "", "-f", name)...)
		r.Write(r.sshd.Key+".pub", r.Read(name+".pub"))
		r.target.PrivateKey = strings.ReplaceAll(r.Read(name), "\n", "\r\n")
		r.must(os.Remove(r.Path(name)))
		r.works()
	}
	if written := r.Read("scratch.log"); !strings.Contains(written, "ssh-rsa ") || strings.Contains(written, "PRIVATE") || r.glob(r.Path("scratch/*")) != nil {
		t.Errorf("the scratch files held, or still hold:\n%s", written)
	}
}

func TestABadPrivateKeyIsRefusedAndNotQuoted(t *testing.T) {
	r := newRig(t)
	r.MustRun("ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", "secret", "-f", "locked")
	for key, want := range map[string]string{"~/.ssh/id": "not a path", r.Read("locked.pub"): "public key", r.Read("locked"): "passphrase"} {
		err := remote.Target{Host: "web", BastionHost: "jump", PrivateKey: key, BastionPrivateKey: key}.Validate()
		r.wantError(err, `"private_key"`, `"bastion_private_key"`, want)
		if strings.Contains(err.Error(), key) {
			t.Errorf("the error quotes the key: %v", err)
		}
	}
}

func TestABastionNeedsNoSSHConfig(t *testing.T) {
	r := newRig(t)
	bastion := r.SSHD()
	r.target = remote.Target{
		Host: "127.0.0.1", Port: remote.Port(r.sshd.Port), User: r.sshd.User, PrivateKey: r.Read(r.sshd.Key), HostKey: r.Read(r.sshd.KnownHosts),
		BastionHost: "127.0.0.1", BastionPort: remote.Port(bastion.Port), BastionPrivateKey: r.Read(bastion.Key), BastionHostKey: r.Read(bastion.KnownHosts),
		ConfigFile: r.Write("a config", "ForkAfterAuthentication yes\nSessionType none\n"), ConnectTimeout: time.Minute,
	}
	r.works()
	if bastion.Connections() != 1 || bastion.Commands() != 0 {
		t.Errorf("the bastion had %d logins and ran %d commands", bastion.Connections(), bastion.Commands())
	}

	right, other := r.target, r.otherKey()
	for _, key := range []*string{&r.target.HostKey, &r.target.BastionHostKey} {
		r.target = right
		*key = other
		if err := r.fails("bastion_host_key"); !errors.Is(err, remote.ErrHostKey) || strings.Contains(err.Error(), "ensure-ssh") {
			t.Errorf("a wrong key gave: %v", err)
		}
	}
}
