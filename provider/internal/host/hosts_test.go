package host_test

import (
	"slices"
	"testing"
)

func TestProviderSettings(t *testing.T) {
	l := withTerraform(t)
	l.config(`provider "ensure" { lock_timeout = "soon" }
resource "ensure_dir" "d" { path = "@/d" }`)
	l.wantFailure("plan", "Invalid lock_timeout", `such as "30s"`)

	l.config(`
resource "terraform_data" "late" { input = "@/own/state.json" }
provider "ensure" {; state_file = terraform_data.late.output; manager = "platform"; }
provider "ensure" {; alias = "unrecorded"; record = false; }
resource "ensure_dir" "d" { path = "@/d" }
resource "ensure_file" "f" {; provider = ensure.unrecorded; path = "@/f"; content = "x"; }`)
	l.wantQuiet(l.Apply())
	l.want(map[string]string{"d": "(dir)", "f": "x", l.State: absent})
	l.State = l.Path("own/state.json")
	if got := l.claims("d"); !slices.Equal(got, []string{"platform dir"}) {
		t.Errorf("the claims are %q", got)
	}
	l.Destroy()
	l.want(map[string]string{"d": absent, "f": absent})
}
