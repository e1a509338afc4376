package host_test

import (
	"os"
	"syscall"
	"testing"
)

func TestReadingFilesFromAHost(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		server := l.remoteHost()
		home := server.Home + "/"
		l.writeAll(map[string]string{home + "binary": "\xff", home + "empty": "", home + "token": "MARKER", home + "id": "7"})
		l.chmod(home+"binary", 0o640)
		l.chmod(home+"token", 0o600)
		l.chmod(home+"id", 0o600)
		l.config(`
resource "terraform_data" "machine" {
  input = "web"
  provisioner "local-exec" { command = "(sleep 2 && echo up >` + home + `late) >/dev/null 2>&1 &" }
}
locals { ssh = { host = terraform_data.machine.output, config_file = "` + server.Config + `" } }
provider "ensure" {; alias = "machine"; ssh = local.ssh; }
data "ensure_file" "late" {; ssh = local.ssh; path = "~/late"; wait = "5m"; }
data "ensure_file" "f" {; for_each = toset(["binary", "empty", "missing", "token"]); ssh = local.ssh; path = "~/${each.key}"; }
data "ensure_file" "asked" {; ssh = local.ssh; path = "~/id"; sensitive = false; }
ephemeral "ensure_file" "token" {; provider = ensure.machine; path = "~/token"; depends_on = [terraform_data.machine]; }
resource "ensure_file" "token" {; path = "@/token"; content_wo = ephemeral.ensure_file.token.content; }
output "late" { value = [data.ensure_file.late.content, data.ensure_file.late.sha256 == sha256("up\n"), data.ensure_file.asked.content] }
output "files" { value = [for f in data.ensure_file.f : [f.exists, f.content, f.content_base64, f.size]] }
output "mode" { value = data.ensure_file.f["binary"].mode }`)
		plan := l.MustRun(l.Program, "plan", "-out=tfplan")
		applied := l.Apply("tfplan")
		l.wantSaid(applied, "Only its owner may read it")
		l.wantOutput("late", `["up\n",true,"7"]`)
		l.wantOutput("files", `[[true,null,"/w==",1],[true,"","",0],[false,null,null,null],[true,null,null,6]]`)
		l.wantOutput("mode", `"0640"`)
		l.want(map[string]string{"token": "MARKER"})
		l.wantNowhere("MARKER", plan, applied, l.MustRun(l.Program, "plan", "-out=tfplan", "-detailed-exitcode"))
	})
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	l := withTerraform(t)
	l.Write("small", "12345")
	l.must(os.Truncate(l.Write("huge", ""), 4<<30))
	l.must(syscall.Mkfifo(l.Path("fifo"), 0o644))
	l.config(`
data "ensure_file" "huge" { path = "@/huge" }
data "ensure_file" "small" {; path = "@/small"; max_size = 4; }
data "ensure_file" "bound" {; path = "@/small"; max_size = 1e9; }
data "ensure_file" "fifo" { path = "@/fifo" }
data "ensure_file" "never" {; path = "@/never"; wait = "10ms"; }
data "ensure_file" "unit" {; path = "@/never"; wait = 5; }`)
	l.wantFailure("plan", "has 4294967296 bytes, and max_size is 1048576", "has 5 bytes, and max_size is 4", "from 1 to 16777216",
		"@/fifo is not a regular file", "@/never did not appear in 10ms", "expected a duration with a unit")
}
