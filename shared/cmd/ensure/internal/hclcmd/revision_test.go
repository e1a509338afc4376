package hclcmd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

func TestAnEditSinceTheReadIsNotLost(t *testing.T) {
	dir := t.TempDir()
	f := moduleFlags{update: filepath.Join(dir, "main.tf")}
	f.config.StateFile = filepath.Join(dir, "state.json")
	if err := os.WriteFile(f.update, []byte("# edited\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())

	_, err := f.write(cmd, &hclgen.Updated{Before: []byte("# read\n"), After: []byte("# updated\n")})
	if err == nil || !strings.Contains(err.Error(), "was edited after it was read") {
		t.Errorf("got %v; want a refusal", err)
	}
	if got, err := os.ReadFile(f.update); string(got) != "# edited\n" {
		t.Errorf("the file holds %q, %v", got, err)
	}
}
