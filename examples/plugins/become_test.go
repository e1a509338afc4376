package plugins_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestFromAnsibleUnderBecome(t *testing.T) {
	t.Parallel()
	if os.Getuid() != 0 {
		t.Skip("needs root, to become another user")
	}
	testlab.Tool(t, "sudo")
	lab := testlab.New(t)
	lab.UseCollection()
	lab.UseSSHD(lab.SSHD())
	lab.MustRun("mkdir", "-m", "1777", "open")
	lab.Setenv("ENSURE_CACHE", lab.Path("open"))
	lab.Setenv("ANSIBLE_SYSTEM_TMPDIRS", lab.Path("open"))
	lab.Setenv("ANSIBLE_BECOME_ALLOW_SAME_USER", "true")
	lab.Setenv("ENSURE_PLUGIN_PATH", pluginDir(t))
	lab.Copy("examples/plugins/testdata/become.yml", "play.yml")
	lab.MustRun("ansible-playbook", "-i", "nobody,root", "-e", "work="+lab.Path("open"), "play.yml")

	for name, isRoots := range map[string]bool{"open/nobody.ini": false, "open/root.ini": true} {
		wantFile(lab, name, "[db]\nport = 5432\n")
		if info, err := os.Stat(lab.Path(name)); err != nil || (info.Sys().(*syscall.Stat_t).Uid == 0) != isRoots {
			t.Errorf("%s has the wrong owner (%v)", name, err)
		}
	}
	if cached, _ := filepath.Glob(lab.Path("open/ensure-modules-*/ensure-kind-ini*")); len(cached) != 2 {
		t.Errorf("want the plugin in each user's cache, got %v", cached)
	}
}
