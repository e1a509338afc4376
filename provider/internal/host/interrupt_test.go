package host_test

import (
	"fmt"
	"os"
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
