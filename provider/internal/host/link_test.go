package host_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestAHostThatIsGoneOrHasANewKey(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		server := l.remoteHost()
		relay := l.relay(server, 0)
		// Each effort to connect first asks ssh for its configuration.
		l.chmod(l.Write("bin/ssh", fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *' -G -- gone '*) echo >>%s;; esac\nexec %s \"$@\"\n", l.Path("efforts"), testlab.Tool(t, "ssh"))), 0o755)
		l.Setenv("PATH", l.Path("bin")+":"+os.Getenv("PATH"))
		l.config(fmt.Sprintf(`
variable "policy" { default = null }
variable "key" { default = %q }
variable "text" { default = "x" }
provider "ensure" {
  on_unreachable = var.policy
  ssh = { host = "rekeyed", config_file = %q, host_key = file(var.key), connect_timeout = "1s" }
}
locals { gone = { host = "gone", port = %d, host_key = file(%[1]q) } }
resource "ensure_file" "rekeyed" {; path = "~/rekeyed"; content = var.text; }
resource "ensure_file" "kept" {; ssh = local.gone; path = "~/kept"; content = "x"; on_destroy = "keep"; }
resource "ensure_file" "gone" {; count = 15; ssh = local.gone; path = "~/${count.index}"; content = "x"; }
data "ensure_file" "read" {; ssh = local.gone; path = ensure_file.gone[0].id; }
output "read" { value = data.ensure_file.read.content }`, server.KnownHosts, server.Config, relay.Addr().(*net.TCPAddr).Port))
		l.Apply()
		l.must(relay.Close())
		l.Setenv("TF_VAR_key", server.Key+".pub")

		out := l.wantFailure("plan", "Cannot refresh ~/rekeyed", "host key is not trusted", "Cannot refresh ~/0", `on_unreachable = "skip"`)
		if says(out, "ensure-ssh") {
			t.Errorf("the error names a scratch file:\n%s", out)
		}
		l.wantSaid(l.Apply("-destroy", "-target=ensure_file.kept"), "1 destroyed", "cannot be reached")

		l.Setenv("TF_VAR_policy", "skip")
		l.Write("efforts", "")
		l.wantSaid(l.wantPlan(map[string]string{"ensure_file.kept": "create"}), "rekeyed cannot be reached", "is taken to be as it was")
		if efforts := len(l.Read("efforts")); efforts != 1 {
			t.Errorf("the plan waited for the host %d times", efforts)
		}
		l.wantFailure("apply -auto-approve -refresh=false -var=text=y", "1 to add, 1 to change", "Cannot apply ~/rekeyed", "Cannot apply ~/kept")
		l.wantSaid(l.Destroy(), "16 destroyed", "Terraform lets go of")
		l.want(map[string]string{server.Home + "/rekeyed": "x", server.Home + "/0": "x", server.Home + "/kept": "x"})
	})
}

func TestAKeyInTheProviderBlockStaysOutOfTheState(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		server, bastion := l.remoteHost(), l.remoteHost()
		l.Setenv("TF_VAR_key", l.Read(server.Key))
		l.config(fmt.Sprintf(`
variable "key" { ephemeral = true }
provider "ensure" { ssh = { config_file = "/dev/null", user = %q, private_key = var.key } }
resource "ensure_file" "f" {
  path = "~/f"; content = "x"
  ssh = {
    host = "127.0.0.1", port = %d, host_key = file(%q)
    bastion_host = "127.0.0.1", bastion_port = %d, bastion_host_key = file(%q), bastion_private_key = file(%q)
  }
}`, server.User, server.Port, server.KnownHosts, bastion.Port, bastion.KnownHosts, bastion.Key))
		plan := l.Plan("-out=tfplan")
		l.wantSaid(plan, "bastion_private_key = (sensitive value)")
		l.wantNowhere(strings.Split(l.Read(server.Key), "\n")[3], plan, l.Apply("tfplan"))
		l.want(map[string]string{server.Home + "/f": "x"})
	})
}

func TestTheSameDiskIsFoundAfterItsOldAddressHasGone(t *testing.T) {
	l := withTerraform(t)
	server := l.remoteHost()
	relay := l.relay(server, 0)
	l.Write(server.Home+"/f", "original")
	l.config(fmt.Sprintf(`
variable "port" { default = %d }
resource "ensure_file" "f" {
  ssh = { host = "web", port = var.port, config_file = %q, host_key = file(%q), connect_timeout = "1s" }
  path = "~/f"; content = "x"
}`, server.Port, server.Config, server.KnownHosts))
	l.Apply(fmt.Sprint("-var=port=", relay.Addr().(*net.TCPAddr).Port))
	l.must(relay.Close())
	l.Setenv("ENSURE_ON_UNREACHABLE", "skip")
	l.wantSaid(l.Apply(), "0 added, 1 changed, 0 destroyed")
	l.wantQuiet(l.Destroy())
	l.want(map[string]string{server.Home + "/f": "original"})
}
