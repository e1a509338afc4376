package host_test

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// stored returns what the CLI has stored: the state, with its private parts
// decoded, and each member of the saved plan.
func (l lab) stored() map[string]string {
	l.T.Helper()
	stored := map[string]string{"terraform.tfstate": l.Read("terraform.tfstate")}
	var state struct {
		Resources []struct{ Instances []struct{ Private []byte } }
	}
	l.must(json.Unmarshal([]byte(stored["terraform.tfstate"]), &state))
	for _, resource := range state.Resources {
		var private map[string][]byte
		if data := resource.Instances[0].Private; data != nil { // a data source has none
			l.must(json.Unmarshal(data, &private))
		}
		stored["private state"] += string(private["instance"])
	}
	plan, err := zip.OpenReader(l.Path("tfplan"))
	l.must(err)
	defer plan.Close()
	for _, member := range plan.File {
		data, err := fs.ReadFile(plan, member.Name)
		l.must(err)
		stored["tfplan/"+member.Name] = string(data)
	}
	return stored
}

func TestASecretReachesNoPlanStateLogOrError(t *testing.T) {
	const marker = "MARKER-7f3a"
	withBoth(t, func(t *testing.T, l lab) {
		l.Setenv("TF_VAR_secret", marker)
		l.Setenv("TF_LOG_PROVIDER", "TRACE")
		l.Setenv("TF_LOG_PATH", l.Path("log"))
		l.writeAll(map[string]string{"src/secret": marker, "replaced": marker + "-old", "line": "password " + marker + "-old\n", "imported": marker})
		l.chmod("imported", 0o600)
		l.config(`
variable "secret" { ephemeral = true }
resource "ensure_file" "file" {; path = "@/file"; content_wo = var.secret; }
resource "ensure_file" "replaced" {; path = "@/replaced"; content_wo = var.secret; content_wo_version = 1; }
resource "ensure_file" "copy" {; path = "@/copy"; source = "src/secret"; }
resource "ensure_tree" "tree" {; path = "@/tree"; source = "src"; }
resource "ensure_line" "line" {; path = "@/line"; line_wo = "password ${var.secret}"; }
resource "ensure_line" "word" {; path = "@/word"; line_wo = var.secret; }
resource "ensure_file" "clear" {; path = "@/clear"; content = "user app\n"; mode = "0644"; lifecycle { ignore_changes = [content, drift] }; }
resource "ensure_line" "inside" {; path = ensure_file.clear.path; line_wo = "password ${var.secret}"; }
resource "ensure_block" "block" {; path = "@/block"; name = "b"; content_wo = var.secret; }
import {; to = ensure_file.imported; id = "@/imported"; }
resource "ensure_file" "imported" {; path = "@/imported"; content_wo = var.secret; }`)
		inspect := func(step string, printed ...fmt.Stringer) {
			t.Helper()
			stored := l.stored()
			for name, text := range stored {
				if strings.Contains(text, fmt.Sprintf("%x", sha256.Sum256([]byte(marker)))) {
					t.Errorf("%s: %s holds the secret's plain digest", step, name)
				}
			}
			stored["our state file"], stored["the log"], stored["the output"] = l.Read(l.State), l.Read("log"), fmt.Sprint(printed)
			for name, text := range stored {
				for _, form := range []string{marker, base64.StdEncoding.EncodeToString([]byte(marker))[:12]} {
					if at := strings.Index(text, form); at >= 0 {
						t.Fatalf("%s: %s holds the secret:\n%s", step, name, text[max(0, at-300):at+len(form)])
					}
				}
			}
		}
		files := map[string]string{
			"file": marker, "replaced": marker, "copy": marker, "tree/secret": marker, "line": "password " + marker + "\n",
			"word": marker + "\n", "block": "# BEGIN ensure b\n" + marker + "\n# END ensure b\n", "imported": marker,
		}
		inspect("create", l.Plan("-out=tfplan"), l.Apply("tfplan"))
		l.want(files)
		l.wantMode("file", 0o600)
		l.WantNoChanges()

		for name, content := range files {
			l.Write(name, strings.Replace(content, marker, marker+"-edited", 1))
		}
		plan := l.Plan("-out=tfplan")
		l.wantSaid(plan, "0 to add, 8 to change")
		inspect("repair", plan, l.Apply("tfplan"))
		files["word"] = marker + "-edited\n" + marker + "\n"
		l.want(files)

		l.Write("line", "password "+marker+"-1\npassword "+marker+"-2\n")
		inspect("failure", l.wantFailure("apply -auto-approve", "Cannot apply @/line"))
		inspect("destroy", l.Destroy())
		l.want(map[string]string{"file": absent, "replaced": marker + "-old"})
	})
}

func TestAVersionPinsAWriteOnlyValue(t *testing.T) {
	l := withTerraform(t)
	l.config(`
variable "secret" { ephemeral = true }
variable "v" { default = 1 }
resource "ensure_file" "free" {; path = "@/free"; content_wo = var.secret; }
resource "ensure_line" "word" {; path = "@/word"; line_wo = var.secret; }
resource "ensure_file" "pinned" {; path = "@/pinned"; content_wo = var.secret; content_wo_version = var.v; on_destroy = var.policy; }
variable "policy" { default = "revert" }`)
	l.Apply("-var=secret=one")
	l.wantSaid(l.Apply("-var=secret=two"), "2 changed")
	l.want(map[string]string{"free": "two", "word": "two\n", "pinned": "one"})
	l.wantQuiet(l.Apply("-var=secret=two", "-var=policy=delete"))
	l.want(map[string]string{"pinned": "one"})
	l.Apply("-var=secret=three", "-var=v=2")
	l.want(map[string]string{"pinned": "three"})
}

// wantNowhere looks for a secret in Terraform's state, the saved plan and the output.
func (l lab) wantNowhere(secret string, printed ...testlab.Output) {
	l.T.Helper()
	stored := l.stored()
	stored["the output"] = fmt.Sprint(printed)
	for name, text := range stored {
		if strings.Contains(text, secret) {
			l.T.Errorf("%s holds the secret:\n%s", name, text)
		}
	}
}

func TestAPlanFailsIfADataSourceHasReadAnUnrecordedSecret(t *testing.T) {
	l := withTerraform(t)
	l.Write("f", "user app\n")
	l.config(`
variable "secret" { ephemeral = true }
provider "ensure" { record = false }
data "ensure_file" "d" { path = "@/f" }
resource "ensure_line" "s" {; path = data.ensure_file.d.id; line_wo = "password ${var.secret}"; }`)
	l.Setenv("TF_VAR_secret", "MARKER")
	l.Plan("-out=tfplan")
	l.wantNowhere("MARKER", l.Apply("tfplan"), l.wantFailure("apply", "A data source has read the secret in @/f"))
}

func TestASecretStaysOutWhenThereIsNoRecord(t *testing.T) {
	l := withTerraform(t)
	l.config(`
variable "secret" { ephemeral = true }
provider "ensure" {; alias = "unrecorded"; record = false; }
resource "ensure_file" "lost" {; path = "@/lost"; content = "user app\n"; mode = "0644"; lifecycle { ignore_changes = [content, drift] }; }
resource "ensure_line" "lost" {; path = ensure_file.lost.path; line_wo = "password ${var.secret}"; }
data "ensure_file" "lost" { path = ensure_line.lost.id }
resource "ensure_file" "never" {; provider = ensure.unrecorded; path = "@/never"; content = "user app\n"; mode = var.mode; lifecycle { ignore_changes = [content] }; }
resource "ensure_line" "never" {; provider = ensure.unrecorded; path = ensure_file.never.path; line_wo = "password ${var.secret}"; }
resource "ensure_line" "private" {; provider = ensure.unrecorded; path = "@/private"; line_wo = "password ${var.secret}"; }
data "ensure_file" "private" { path = ensure_line.private.id }
resource "ensure_line" "clear" {; provider = ensure.unrecorded; path = "@/clear"; line = "Port 22"; mode = var.mode; lifecycle { ignore_changes = [line] }; }
variable "mode" { default = "0644" }`)
	l.Setenv("TF_VAR_secret", "MARKER")
	first := l.Apply()
	l.must(os.Remove(l.State))
	l.Write("clear", "Port 23\n")
	plan := l.Plan("-out=tfplan", "-var=mode=0640")
	l.wantSaid(plan, "0 to add, 2 to change", "The content of @/lost was not read")
	l.wantNowhere("MARKER", first, plan, l.Apply("tfplan"))
	l.want(map[string]string{"lost": "user app\npassword MARKER\n", "never": "user app\npassword MARKER\n"})
	l.wantMode("never", 0o640)
	l.want(map[string]string{"clear": "Port 23\n"})

	l.must(os.Remove(l.Path("never")))
	l.Apply()
	l.want(map[string]string{"never": "user app\npassword MARKER\n"})
}
