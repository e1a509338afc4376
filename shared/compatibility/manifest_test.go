package compatibility

import (
	"fmt"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestMain(m *testing.M) { testlab.RunWithKube(m) }

func configMap(name string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\ndata: {key: value}\n", name)
}

func wantConfigMaps(t *testing.T, exist bool, names ...string) {
	t.Helper()
	for _, name := range names {
		if found := testlab.SharedKube(t).Get(t, "/api/v1/namespaces/default/configmaps/"+name) != nil; found != exist {
			t.Errorf("the ConfigMap %s exists: %t, want %t", name, found, exist)
		}
	}
}

func TestTheReleasesSetIsUnchangedPrunedAndDeleted(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.UseKube()
	apply := []string{"manifest", "apply", "--name", "shop", "-f", lab.Write("shop.yml", configMap("stays")+configMap("leaves"))}
	lab.Release().MustRun("ensure", apply...)

	wantExit(lab, lab.Run("ensure", append(apply, "--check")...), 0, "unchanged=2 changed=0")
	lab.Write("shop.yml", configMap("stays"))
	lab.MustRun("ensure", apply...)
	wantConfigMaps(t, true, "stays")
	wantConfigMaps(t, false, "leaves")
	lab.MustRun("ensure", "manifest", "delete", "--name", "shop")
	wantConfigMaps(t, false, "stays", "ensure-set-shop")
}

func TestTheReleasesManifestResourcePlansNothingAndIsDestroyed(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	kube := lab.UseKube()
	release := lab.Release().Terraform("terraform")
	release.Config(fmt.Sprintf(`
provider "ensure" {
  kubernetes { kubeconfig = %q }
}
resource "ensure_manifest" "inline" {
  name    = "inline"
  content = %q
}
resource "ensure_manifest" "files" {
  name  = "files"
  paths = [%q]
}`, kube.Kubeconfig, configMap("inline"), lab.Write("files.yml", configMap("from-file"))))
	release.Apply()
	all := []string{"inline", "from-file", "ensure-set-inline", "ensure-set-files"}
	wantConfigMaps(t, true, all...)

	tf := upgrade(lab, "terraform")
	tf.WantNoChanges()
	tf.Destroy()
	wantConfigMaps(t, false, all...)
}
