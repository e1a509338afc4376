package hclcmd

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestEachFormOfImportOverSSHPlansNoChange(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		server := tf.SSHD()
		large := strings.Repeat("COPIED\n", 400_000)
		for _, dir := range []string{"inline", "sourced", "tree"} {
			tf.Write(server.Home+"/"+dir+"/sub/a ${b}.conf", "text of "+dir+"\n")
			tf.Write(server.Home+"/"+dir+"/run.sh", "")
			if err := errors.Join(os.Symlink("gone", server.Home+"/"+dir+"/link"), os.Chmod(server.Home+"/"+dir+"/run.sh", 0o755)); err != nil {
				t.Fatal(err)
			}
		}
		tf.Write(server.Home+"/sourced/large", large)
		ssh := []string{"--ssh", "target", "--ssh-config", server.Config}
		tf.MustRun("ensure", append([]string{"file", "~/tree/key", "SECRET", "--sensitive"}, ssh...)...)

		for file, args := range map[string][]string{
			"inline.tf":  {"~/inline", "--provider-blocks"},
			"sourced.tf": {"~/sourced", "--source-dir", "files"},
			"tree.tf":    {"~/tree", "--source-dir", "files", "--tree"},
		} {
			tf.Write(file, tf.MustRun("ensure", append(append([]string{"hcl", "import"}, args...), ssh...)...).Stdout)
		}
		if tf.Read("files"+server.Home+"/sourced/large") != large || tf.Exists("files"+server.Home+"/tree/key") {
			t.Error("the copies should have the large file, and not the sensitive one")
		}
		tf.MustRun(tf.Program, "init")
		tf.MustRun(tf.Program, "fmt", "-check")
		if out := tf.Apply(); !strings.Contains(out.Stdout, "Plan: 12 to import, 0 to add, 0 to change, 0 to destroy.") {
			t.Fatalf("the plan should only import:\n%s", out)
		}
		tf.WantNoChanges()
		if state := tf.Read("terraform.tfstate"); strings.Contains(state, "text of sourced") || strings.Contains(state, "text of tree") {
			t.Errorf("the text of a source is in the state:\n%s", state)
		}
	})
}
