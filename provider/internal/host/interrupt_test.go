package host_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestInterruptedApplyLosesNoOriginal(t *testing.T) {
	t.Parallel()
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		const files = 40
		name := func(i int) string { return fmt.Sprint("files/", i) }
		for i := range files {
			tf.Write(name(i), fmt.Sprint("original ", i))
		}
		tf.Config(fmt.Sprintf("resource \"ensure_file\" \"f\" {\n  count = %d\n  path = \"%s/files/${count.index}\"\n  content = \"new\"\n}\n", files, tf.Dir))
		replaced := func() (n int) {
			for i := range files {
				if content, _ := os.ReadFile(tf.Path(name(i))); string(content) == "new" {
					n++
				}
			}
			return n
		}

		for range 2 {
			apply := tf.Command(tf.Program, "apply", "-auto-approve")
			apply.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
			before, ended := replaced(), make(chan error, 1)
			if err := apply.Start(); err != nil {
				t.Fatal(err)
			}
			go func() { ended <- apply.Wait() }()
			for len(ended) == 0 && replaced() < before+3 {
				time.Sleep(200 * time.Microsecond)
			}
			_ = syscall.Kill(-apply.Process.Pid, syscall.SIGTERM)
			<-ended
		}

		tf.Apply()
		if n := replaced(); n != files {
			t.Fatalf("%d files of %d are written", n, files)
		}
		out := tf.Destroy()
		for i := range files {
			if got := tf.Read(name(i)); got != fmt.Sprint("original ", i) {
				t.Errorf("%s holds %q after destroy", name(i), got)
			}
		}
		if left, _ := os.ReadDir(tf.Path("files")); len(left) != files || strings.Contains(out.String(), "Warning") {
			t.Errorf("%d files are left, want %d and no warning:\n%s", len(left), files, out)
		}
	})
}

// Removing Terraform's state stands for a kill before the resource was stored.
func TestDestroyRestoresWhatAKilledApplyReplaced(t *testing.T) {
	t.Parallel()
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tf.Write("conf", "original")
		tf.Config(fmt.Sprintf(`resource "ensure_file" "f" {
  path    = %q
  content = "new"
}
resource "terraform_data" "kill" {
  depends_on = [ensure_file.f]
  provisioner "local-exec" { command = "mkdir killed 2>/dev/null && kill -9 $PPID; true" }
}
resource "ensure_dir" "later" {
  depends_on = [terraform_data.kill]
  path       = %q
}`, tf.Path("conf"), tf.Path("later")))
		_ = tf.Command(tf.Program, "apply", "-auto-approve").Run()
		runs, _ := filepath.Glob(tf.State + ".run.*")
		if len(runs) != 1 || os.Remove(tf.Path("terraform.tfstate")) != nil {
			t.Fatalf("the apply was not killed; the runs are %q", runs)
		}
		tf.MustRun("flock", "-w", "60", runs[0], "true") // until the provider has followed

		tf.Apply()
		if left, _ := filepath.Glob(tf.State + ".run.*"); !slices.Equal(left, runs) {
			t.Errorf("an apply that ended left its file: %q", left)
		}
		if out := tf.Destroy(); tf.Read("conf") != "original" {
			t.Errorf("conf holds %q after destroy:\n%s", tf.Read("conf"), out)
		}
	})
}

func TestAnApplyThatEndsTellsARemoteHost(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	tf.Config(fmt.Sprintf(`resource "ensure_file" "f" {
  path    = %q
  content = "new"
  ssh     = { host = "target", config_file = %q }
}`, tf.Path("conf"), tf.SSHD().Config))
	tf.Apply()
	if left, _ := filepath.Glob(tf.State + ".run.*"); left != nil || !tf.Exists(tf.State) {
		t.Errorf("the host is left with %q", left)
	}
}
