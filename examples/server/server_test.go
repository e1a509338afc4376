package server

import (
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestAServersLife(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tf.Copy("examples/server", ".")
		tf.MustRun(tf.Program, "fmt", "-check", "-diff", "-recursive")
		// Root's sshd needs an account that the machine may lack, and the lab lends it one.
		sshd := tf.Write("bin/sshd", "#!/bin/sh\nexec '"+strings.Join(tf.SSHD().Program, "' '")+"' \"$@\"\n")
		if err := os.Chmod(sshd, 0o755); err != nil {
			t.Fatal(err)
		}
		tf.Setenv("TERRAFORM", tf.Program)
		steps := strings.Split(tf.MustRun("/bin/sh", "-c", `PATH=$PWD/bin:$PATH exec sh life`).Stdout, "\n== ")[1:]

		const configured = ", has PasswordAuthentication no and says Managed by Terraform"
		for i, phrases := range [][]string{
			{"4 added, 0 changed, 0 destroyed", "runs v1" + configured},
			{"Plan: 0 to add, 4 to change, 0 to destroy", "runs v1" + configured},
			{"Plan: 1 to add, 3 to change, 1 to destroy", "runs v2" + configured},
			{"4 destroyed", "web1 cannot be reached"},
		} {
			for _, phrase := range phrases {
				if !strings.Contains(steps[i], phrase) {
					t.Errorf("this step does not say %q:\n%s", phrase, steps[i])
				}
			}
		}
		if ordinary := steps[1] + steps[2]; strings.Contains(ordinary, "Warning:") {
			t.Errorf("a resize or a rebuild warned:\n%s", ordinary)
		}
		if tf.Exists("join-token") {
			t.Error("the local copy of the token outlived the destroy")
		}
	})
}
