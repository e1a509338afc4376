package manifestcmd_test

import (
	"os"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestMain(m *testing.M) { testlab.RunWithKube(m) }

// Each script gets the test control plane as its ~/.kube/config.
func TestScripts(t *testing.T) {
	lab := testlab.New(t)
	kubeconfig := "-- .home/.kube/config --\n" + lab.Read(testlab.SharedKube(t).Kubeconfig)
	lab.Copy("shared/cmd/ensure/internal/manifestcmd/testdata", ".")
	scripts, err := os.ReadDir(lab.Dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, script := range scripts {
		lab.Write(script.Name(), lab.Read(script.Name())+kubeconfig)
	}
	testlab.RunScripts(t, lab.Dir, "ensure")
}
