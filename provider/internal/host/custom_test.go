package host_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// iniPlugin builds the example plugin, and returns its folder.
func (l lab) iniPlugin() string {
	l.T.Helper()
	dir := l.Path("plugins")
	l.must(os.Mkdir(dir, 0o755))
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s", "-o", dir, "./examples/plugins/ensure-kind-ini")
	build.Dir = testlab.Root(l.T)
	if out := l.Capture(build); out.Code != 0 {
		l.T.Fatalf("go build:\n%s", out)
	}
	l.chmod(dir+"/ensure-kind-ini", 0o755)
	return dir
}

func TestAPluginKindLocallyAndOverSSH(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		server, plugins := l.SSHD(), l.iniPlugin()
		const original = "; tuned by hand\n[db]\nport = 1\nhost = a\n"
		remote := server.Home + "/app.ini"
		l.writeAll(map[string]string{"app.ini": original, remote: original})
		l.config(`
variable "dir" { default = "` + plugins + `" }
provider "ensure" { plugin_dirs = [var.dir] }
resource "ensure_custom" "port" {; kind = "ini"; path = "@/app.ini"; options = { section = "db", key = "port", value = 5432 }; }
resource "ensure_custom" "remote" {
  kind = "ini"; path = "~/app.ini"; options = { section = "db", key = "port", value = 5432 }
  ssh = { host = "web", config_file = "` + server.Config + `" }
}
import {; to = ensure_custom.host; id = jsonencode({ path = "@/app.ini", kind = "ini", options = local.host }); }
locals { host = { section = "db", key = "host", value = "a", inline_comments = true } }
resource "ensure_custom" "host" {; kind = "ini"; path = "@/app.ini"; options = local.host; }
data "ensure_drift" "all" {}
output "drift" { value = [data.ensure_drift.all.paths, data.ensure_drift.all.unchecked] }`)
		l.wantSaid(l.Apply(), "1 imported, 2 added, 0 changed")
		applied := strings.Replace(original, "= 1", "= 5432", 1)
		l.want(map[string]string{"app.ini": applied, remote: applied})
		l.WantNoChanges()

		l.writeAll(map[string]string{"app.ini": original, remote: original})
		l.wantSaid(l.Apply(), "0 added, 2 changed")
		l.want(map[string]string{"app.ini": applied, remote: applied})

		l.must(os.Mkdir(l.Path("none"), 0o755))
		l.wantSaid(l.Plan("-var=dir=none", "-target=data.ensure_drift.all"), "Some claims were not checked", "there is no ensure-kind-ini")
		l.wantFailure("apply -auto-approve -var=dir=none -target=ensure_custom.port", "Cannot apply @/app.ini", "there is no ensure-kind-ini")

		l.Destroy()
		l.want(map[string]string{"app.ini": original, remote: original})
	})
}
