package host_test

import (
	"os"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestACopyFollowsWhatTheSameRunWrites(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		server := l.SSHD()
		l.config(`
variable "text" { default = "one" }
resource "ensure_file" "a" {; path = "@/dir/a"; content = var.text; }
resource "ensure_file" "b" {; path = "@/b"; source = ensure_file.a.path; }
provider "ensure" {; alias = "web"; ssh = { host = "web", config_file = "` + server.Config + `" }; }
resource "ensure_file" "c" {; provider = ensure.web; path = "~/c"; source = ensure_file.b.id; }
resource "ensure_tree" "t" {; path = "@/tree"; source = dirname(ensure_file.a.path); }`)
		l.Apply()
		l.Setenv("TF_VAR_text", "two")
		l.wantQuiet(l.wantPlan(updates("ensure_file.a", "ensure_file.b", "ensure_file.c", "ensure_tree.t")))
		l.wantQuiet(l.Apply("tfplan"))
		l.want(map[string]string{"b": "two", server.Home + "/c": "two", "tree/a": "two"})
		l.WantNoChanges()
	})
}

func TestACopyThatComesFirstIsSaidToLag(t *testing.T) {
	l := withTerraform(t)
	l.Write("a", "one")
	l.config(`
resource "ensure_file" "b" {; path = "@/b"; source = "a"; }
resource "ensure_file" "a" {; path = "@/a"; content = "two"; depends_on = [ensure_file.b]; }`)
	l.wantSaid(l.Plan(), "@/b will be one apply behind")
}

func TestACopyOfAnotherProvidersFileIsSaidToLag(t *testing.T) {
	l := withTerraform(t)
	l.Write("own", "one")
	l.config(`
variable "text" { default = "one" }
resource "local_file" "made" {; filename = "dir/made"; content = var.text; }
resource "ensure_file" "late" {; path = "@/late"; source = local_file.made.filename; }
resource "ensure_tree" "late" {; path = "@/tree"; source = dirname(local_file.made.filename); }
resource "ensure_file" "triggered" {; path = "@/triggered"; source = local_file.made.filename; lifecycle { replace_triggered_by = [local_file.made] }; }
resource "ensure_file" "own" {; path = "@/copy"; source = "own"; }`)
	l.Apply()
	for _, text := range []string{"two", "three"} {
		l.Setenv("TF_VAR_text", text)
		l.wantQuiet(l.Apply())
		l.want(map[string]string{"triggered": text})
		l.Write("own", text)
		out := l.Apply()
		l.wantSaid(out, "@/late is behind its source", "@/tree is behind its source", "replace_triggered_by")
		if says(out, "copy is behind") || says(out, "triggered is behind") {
			t.Errorf("a copy that is not late draws a warning:\n%s", out)
		}
		l.want(map[string]string{"late": text, "tree/made": text, "copy": text})
	}
}

func TestASavedPlanShowsItsSourcesAndAppliesNoOthers(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		sources := func(text string) {
			for _, name := range []string{"file", "secret", "dir/public", "dir/private", "dir/" + text} {
				mode, content := uint32(0o644), name+" "+text+"\n"
				if name == "dir/private" {
					mode = 0o600
				}
				l.chmod(l.Write("src/"+name, content), mode)
			}
		}
		sources("one")
		l.Write("src/built", "")
		l.config(`
resource "terraform_data" "build" {; triggers_replace = timestamp(); provisioner "local-exec" { command = "echo ${self.id} >src/built" }; }
resource "ensure_file" "built" {; path = "@/built"; source = "src/built"; lifecycle { replace_triggered_by = [terraform_data.build] }; }
resource "ensure_file" "file" {; path = "@/file"; source = "src/file"; mode = "0644"; }
resource "ensure_file" "secret" {; path = "@/secret"; source = "src/secret"; sensitive = true; }
resource "ensure_tree" "tree" {; path = "@/tree"; source = "src/dir"; mode = "0644"; }`)
		l.Plan("-out=tfplan")
		l.Write("src/file", "edited")
		l.wantFailure("apply tfplan", "The source of @/file has changed since the plan was made")
		l.want(map[string]string{"file": absent, "built": l.Read("src/built"), "tree/public": "dir/public one\n"})
		sources("one")
		l.Apply()

		sources("two")
		l.must(os.Remove(l.Path("src/dir/one")))
		l.wantQuiet(l.Plan("-out=tfplan"))
		shown := l.MustRun(l.Program, "show", "tfplan")
		l.wantSaid(shown, "-file one +file two", "changed: @/secret", "removed: @/tree/one", "created: @/tree/two",
			"changed: @/tree/private", "-dir/public one +dir/public two")
		if says(shown, "secret two") || says(shown, "private two") {
			t.Errorf("the plan shows a secret:\n%s", shown)
		}

		l.Write("src/dir/added", "late")
		l.wantFailure("apply tfplan", "The source of @/tree has changed", "src/dir/added")
		l.want(map[string]string{"file": "file two\n", "built": l.Read("src/built"), "tree/public": "dir/public one\n"})
	})
}

func TestAnEncryptedPlanWarnsOfANewerSource(t *testing.T) {
	t.Parallel()
	l := lab{testlab.New(t).Terraform("tofu")}
	l.Write("src", "one")
	l.config(`
terraform {; encryption {
  key_provider "pbkdf2" "k" {; passphrase = "sixteen characters"; iterations = 200000; }
  method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
  plan { method = method.aes_gcm.m }
}; }
resource "ensure_file" "f" {; path = "@/f"; source = "src"; }`)
	l.Plan("-out=tfplan")
	l.Write("src", "two")
	l.wantSaid(l.Apply("tfplan"), "The source src is newer than the plan")
}
