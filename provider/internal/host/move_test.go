package host_test

import (
	"strings"
	"testing"
)

func TestMovingFromTheLocalProviderRewritesNothing(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		l.Write("src", "copied")
		const local = "terraform {\n  required_providers {\n    local = { source = \"registry.terraform.io/hashicorp/local\" }\n  }\n}\n"
		l.Write("local_override.tf", local)
		l.config(`
resource "local_file" "text" {; filename = "./text"; content = "a\n"; }
resource "local_file" "binary" {; filename = "@/binary"; content_base64 = "/wA="; file_permission = "0600"; }
resource "local_file" "copy" {; filename = "@/copy"; source = "src"; }
resource "local_sensitive_file" "secret" {; filename = "@/secret"; content = "MARKER"; }`)
		l.Apply()
		unwritten := l.watch("text", "binary", "copy", "secret")

		l.config(`
moved {; from = local_file.text; to = ensure_file.text; }
moved {; from = local_file.binary; to = ensure_file.binary; }
moved {; from = local_file.copy; to = ensure_file.copy; }
moved {; from = local_sensitive_file.secret; to = ensure_file.secret; }
resource "ensure_file" "text" {; path = "./text"; content = "a\n"; }
resource "ensure_file" "binary" {; path = "@/binary"; content_base64 = "/wA="; mode = "600"; }
resource "ensure_file" "copy" {; path = "@/copy"; source = "src"; on_destroy = "delete"; }
resource "ensure_file" "secret" {; path = "@/secret"; content_wo = "MARKER"; }`)
		out := l.wantPlan(updates("ensure_file.copy", "ensure_file.secret"))
		l.Apply("tfplan")
		unwritten()
		if strings.Contains(out.String()+l.Read("terraform.tfstate"), "MARKER") {
			t.Error("the secret is in the plan or the new state")
		}
		l.WantNoChanges()
		l.Destroy()
		l.want(map[string]string{"text": "a\n", "copy": absent})
	})
}
