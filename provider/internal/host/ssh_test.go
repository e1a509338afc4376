package host_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// remoteHost starts a server. It shares our disk, so the tests tell the two
// sides apart by their home directories, and by ours having another state file.
func (l lab) remoteHost() *testlab.SSHD {
	server := l.SSHD()
	l.Setenv("ENSURE_STATE", l.Path("local/state.json"))
	return server
}

func TestRemoteResourcesThroughAJumpHost(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		server, jump := l.remoteHost(), l.remoteHost()
		l.Write("ssh_config", fmt.Sprintf("Host web\n  ProxyJump jump\nHost jump\n  Port %d\n  IdentityFile %s\n  UserKnownHostsFile %s\n%s",
			jump.Port, jump.Key, jump.KnownHosts, l.Read(server.Config)))
		home := server.Home + "/"
		l.writeAll(map[string]string{"src/a": "a\n", home + "found": "found\n", home + "lines": "Port 22\nBanner none\n"})
		l.chmod(home+"found", 0o644)
		l.chmod(home+"lines", 0o644)
		l.config(`
provider "ensure" { ssh = { config_file = "@/ssh_config" } }
locals { web = { host = "web" } }
resource "ensure_dir" "d" {; ssh = local.web; path = "~/app"; }
resource "ensure_file" "f" {; ssh = local.web; path = "${ensure_dir.d.id}/f"; content = "ours\n"; }
resource "ensure_mode" "m" {; ssh = local.web; path = ensure_file.f.id; mode = "0640"; }
resource "ensure_tree" "t" {; ssh = local.web; path = "${ensure_dir.d.id}/tree"; source = "src"; }
resource "ensure_link" "k" {; ssh = local.web; path = "~/link"; target = "app"; }
resource "ensure_block" "b" {; ssh = local.web; path = "~/block"; name = "b"; content_wo = "x"; }
resource "ensure_line" "l" {; ssh = local.web; path = "~/lines"; line = "Port 2222"; }
import {; to = ensure_file.found; id = jsonencode({ path = "~/found", ssh = local.web }); }
resource "ensure_file" "found" {; ssh = local.web; path = "~/found"; content = "found\n"; }
import {; to = ensure_line.found; id = jsonencode({ path = "~/lines", key = "Banner", ssh = local.web }); }
resource "ensure_line" "found" {; ssh = local.web; path = "~/lines"; line = "Banner none"; }
data "ensure_drift" "web" { ssh = local.web }
output "drifted" { value = data.ensure_drift.web.paths }`)
		l.wantSaid(l.Apply(), "2 imported, 7 added, 0 changed")
		files := map[string]string{
			home + "app/f": "ours\n", home + "app/tree/a": "a\n", home + "link": "-> app", home + "found": "found\n",
			home + "lines": "Port 2222\nBanner none\n", "local": absent, l.Home + "/app": absent,
		}
		l.want(files)
		if got := l.claims(home + "lines"); !slices.Equal(got, []string{"terraform line Banner", "terraform line Port"}) {
			t.Errorf("the target's state file has the claims %q", got)
		}
		if jump.Connections() == 0 || jump.Commands() != 0 {
			t.Errorf("the jump host had %d logins and ran %d commands", jump.Connections(), jump.Commands())
		}
		l.WantNoChanges()

		l.writeAll(map[string]string{home + "app/f": "edited\n", home + "found": "edited\n"})
		l.must(os.Remove(home + "app/tree/a"))
		l.wantSaid(l.Apply(), "- edited + ours", "0 added, 3 changed")
		l.wantOutput("drifted", fmt.Sprintf(`["%sapp/f","%[1]sapp/tree/a","%[1]sfound"]`, home))
		l.want(files)

		l.Destroy()
		l.want(map[string]string{home + "app": absent, home + "link": absent, home + "block": absent, home + "lines": "Port 22\nBanner none\n"})
	})
}

func TestAHundredResourcesShareOneConnection(t *testing.T) {
	l := withTerraform(t)
	server := l.remoteHost()
	l.config(`
provider "ensure" { ssh = { host = "web", config_file = "` + server.Config + `" } }
resource "ensure_file" "f" {; count = 100; path = "~/${count.index}"; content = count.index; }`)
	// A plan and the apply of a saved plan each have one configured provider process.
	l.Plan("-out=tfplan")
	planned := server.Connections()
	l.Apply("tfplan")
	if planned != 1 || server.Connections() != 2 || server.Commands() != 2 {
		t.Errorf("%d connections for the plan, %d with the apply, and %d commands; want 1, 2 and 2", planned, server.Connections(), server.Commands())
	}
	l.want(map[string]string{server.Home + "/0": "0", server.Home + "/99": "99"})
}

func TestAWrongHostKeyIsRefused(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		server := l.remoteHost()
		l.config(`
variable "key" {}
resource "ensure_file" "f" {; path = "~/f"; content = "x"; ssh = { host = "web", config_file = "` + server.Config + `", host_key = file(var.key) }; }`)
		l.wantFailure("apply -auto-approve -var=key="+server.Key+".pub", "Cannot apply ~/f", "the host key is not trusted")
		if server.Connections() != 0 {
			t.Error("we logged in to a host with the wrong key")
		}
		l.Apply("-var=key=" + server.KnownHosts)
		l.want(map[string]string{server.Home + "/f": "x"})
	})
}

func TestHostsThatAreUnknownAtPlanTime(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		first, second := l.remoteHost(), l.remoteHost()
		l.addresses(first, second)
		l.config(`
variable "host" { default = "first" }
resource "terraform_data" "machine" { input = var.host }
locals { ssh = { host = terraform_data.machine.output, config_file = "@/ssh_config" } }
provider "ensure" {; alias = "machine"; ssh = local.ssh; }
resource "ensure_file" "own" {; ssh = local.ssh; path = "~/own"; content = "x"; }
resource "ensure_file" "default" {; provider = ensure.machine; path = "~/default"; content = "x"; }`)
		l.wantPlan(map[string]string{"terraform_data.machine": "create", "ensure_file.own": "create", "ensure_file.default": "create"})
		if first.Connections() != 0 {
			t.Error("the plan connected to a host that it could not know")
		}
		l.Apply("tfplan")
		l.want(map[string]string{first.Home + "/own": "x", first.Home + "/default": "x", l.Home + "/default": absent})

		l.wantSaid(l.Apply("-var=host=second"), "0 to add, 3 to change, 0 to destroy", "Resources move from first to second")
		l.want(map[string]string{first.Home + "/own": "x", first.Home + "/default": "x", second.Home + "/own": "x", second.Home + "/default": "x"})
	})
}

// relay leads a new loopback port to the server. It hangs up on the first
// callers, as a booting host does.
func (l lab) relay(server *testlab.SSHD, refusals int) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	l.must(err)
	l.T.Cleanup(func() { _ = listener.Close() })
	go func() {
		for calls := 0; ; calls++ {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer caller.Close()
				if calls < refusals {
					return
				}
				if sshd, err := net.DialTimeout("tcp", fmt.Sprint("127.0.0.1:", server.Port), time.Minute); err == nil {
					go func() { _, _ = io.Copy(sshd, caller); _ = sshd.Close() }()
					_, _ = io.Copy(caller, sshd)
				}
			}()
		}
	}()
	return listener
}

func TestABootingHostIsAwaitedAndAnUnreachableOneIsNeverGone(t *testing.T) {
	l := withTerraform(t)
	server := l.remoteHost()
	relay := l.relay(server, 3)
	l.config(fmt.Sprintf(`
variable "timeout" { default = "2m" }
provider "ensure" {
  ssh = { host = "web", port = %d, config_file = %q, host_key = file(%q), connect_timeout = var.timeout }
}
resource "ensure_file" "f" {; path = "~/f"; content = "x"; }
resource "ensure_dir" "d" { path = "~/d" }`, relay.Addr().(*net.TCPAddr).Port, server.Config, server.KnownHosts))
	l.Apply()
	l.want(map[string]string{server.Home + "/f": "x"})

	l.must(relay.Close())
	state := l.Read("terraform.tfstate")
	l.wantFailure("apply -auto-approve -var=timeout=1s", "Cannot refresh ~/f", "the host is unreachable", `on_unreachable = "skip"`)
	l.wantFailure("destroy -auto-approve -refresh=false -var=timeout=1s", "Cannot destroy ~/f")
	if after := l.Read("terraform.tfstate"); strings.Count(after, `"path": "~/`) != strings.Count(state, `"path": "~/`) {
		t.Errorf("the state lost a resource:\n%s", after)
	}

	l.Setenv("ENSURE_ON_UNREACHABLE", "skip")
	l.wantSaid(l.Apply("-destroy", "-var=timeout=1s"), "2 destroyed")
	l.wantSaid(l.Plan("-var=timeout=1s"), "2 to add", "does not answer yet")
}

func TestSSHWithoutAHostNeverMeansThisMachine(t *testing.T) {
	l := withTerraform(t)
	l.config(`provider "ensure" { ssh = { user = "deploy" } }
resource "ensure_dir" "d" { path = "@/d" }`)
	l.wantFailure("apply -auto-approve", "ssh has no host")
	l.want(map[string]string{"d": absent})
}

func TestAResourceWhoseKeyMovedIsUpdatedWithoutARefresh(t *testing.T) {
	l := withTerraform(t)
	server := l.remoteHost()
	l.chmod(l.Write("old", l.Read(server.Key)), 0o600)
	l.config(`
variable "key" { default = "new" }
resource "ensure_file" "f" {; path = "~/f"; content = "x"; ssh = { host = "web", config_file = "` + server.Config + `", identity_file = var.key }; }`)
	l.Apply("-var=key=old")
	untouched := l.watch(server.Home + "/f")
	l.must(os.Rename(l.Path("old"), l.Path("new")))
	l.wantFailure("plan", "Cannot refresh ~/f", "identity_file")
	l.wantSaid(l.Apply("-refresh=false"), "0 added, 1 changed, 0 destroyed")
	l.WantNoChanges()
	untouched()
}

func TestADestroyLeavesAMachineThatItNeverAppliedTo(t *testing.T) {
	l := withTerraform(t)
	server := l.remoteHost()
	const resources = `
resource "ensure_file" "f" {; path = "@/f"; content = "x"; }
resource "ensure_line" "l" {; path = "@/l"; line = "Port 22"; }`
	l.config(`provider "ensure" { ssh = { host = "web", config_file = "` + server.Config + `" } }` + resources)
	l.Apply()

	// The server shares our disk, so this machine has the same files, and no record of them.
	l.config(resources)
	l.wantSaid(l.Destroy(), "applied on web, and the provider now leads to the local machine")
	l.want(map[string]string{"f": "x", "l": "Port 22\n"})
}
