package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// The examples run with /etc and /srv moved into the lab.
func TestExamples(t *testing.T) {
	l := withTerraform(t)
	relocate := strings.NewReplacer("/etc/", l.Dir+"/etc/", "/srv/", l.Dir+"/srv/")
	folders := []string{"provider", "data-sources/ensure_drift", "data-sources/ensure_file", "ephemeral-resources/ensure_file"}
	for _, kind := range []string{"dir", "file", "line", "mode", "block", "link", "tree", "custom", "command"} {
		folders = append(folders, "resources/ensure_"+kind)
	}
	var imports []string
	for _, folder := range folders {
		source := filepath.Join(testlab.Root(t), "examples", folder)
		l.MustRun(l.Program, "fmt", "-check", "-diff", source)
		l.must(filepath.WalkDir(source, func(path string, entry os.DirEntry, err error) error {
			switch name := strings.TrimPrefix(path, source+"/"); {
			case err != nil || entry.IsDir():
			case name == "import.sh":
				imports = append(imports, relocate.Replace(l.Read(path)))
			case strings.HasSuffix(name, ".tf"):
				l.Write(strings.ReplaceAll(folder, "/", "-")+".tf", relocate.Replace(l.Read(path)))
			default:
				l.Write(name, l.Read(path))
			}
			return err
		}))
	}
	l.writeAll(map[string]string{"etc/ssh/sshd_config": "#PermitRootLogin yes\nPort 22\nMatch User git\n  X11Forwarding no\n", "etc/crontab": "", "etc/cluster/join-token": "j0in"})
	l.Setenv("ENSURE_PLUGIN_PATH", l.iniPlugin())
	l.Setenv("TF_VAR_api_token", "t0ken")
	l.MustRun(l.Program, "init")
	l.Apply()
	l.want(map[string]string{
		"etc/ssh/sshd_config": "PermitRootLogin no\nPort 2222\nMatch User git\n  X11Forwarding no\n",
		"etc/php/php.ini":     "[PHP]\nmemory_limit = 512M\n",
		"etc/app/token":       "t0ken", "etc/agent/token": "j0in", "srv/app/current": "-> releases/1.4.0", "srv/www/index.html": l.Read("site/index.html"),
	})
	l.wantPlan(map[string]string{"data.ensure_drift.host": "read"})

	l.must(os.Remove(l.Path("terraform.tfstate")))
	for _, script := range imports {
		l.wantSaid(l.MustRun("/bin/sh", "-ec", script), "Import successful")
	}
}
