package remote_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// cached returns the one file in a cache.
func (r *rig) cached(dir string) (string, os.FileInfo) {
	r.T.Helper()
	paths := r.glob(dir + "/*")
	if len(paths) != 1 {
		r.T.Fatalf("%s holds %v, want one file", dir, paths)
	}
	info, err := os.Lstat(paths[0])
	r.must(err)
	return paths[0], info
}

func (r *rig) homeCache() string { return r.sshd.Home + "/.cache/ensure-modules" }

func TestTheModuleIsSentOnceAndAgainWhenDamaged(t *testing.T) {
	r := newRig(t)
	relay, module := r.relay().open(), r.Read(testlab.Built(t, "ensure-module"))
	uploads := func() bool {
		relay.sent.Store(0)
		r.works()
		return relay.sent.Load() > int64(len(module))/10
	}
	if cold, warm := uploads(), uploads(); !cold || warm {
		t.Errorf("uploaded when cold: %v, when warm: %v", cold, warm)
	}
	path, _ := r.cached(r.homeCache())
	for name, damage := range map[string]func(){
		"one byte":       func() { r.Write(path, module[:len(module)-1]+string(module[len(module)-1]^1)) },
		"not executable": func() { r.must(os.Chmod(path, 0o600)) },
		"a directory":    func() { r.must(os.Remove(path)); r.Write(path+"/inside", "") },
		"a symlink":      func() { r.must(os.Rename(path, r.Path("moved"))); r.must(os.Symlink(r.Path("moved"), path)) },
	} {
		r.eventually("the server has let go of its file", func() bool { return os.WriteFile(path, []byte(module), 0) == nil })
		damage()
		sent := uploads()
		if _, info := r.cached(r.homeCache()); !sent || info.Mode() != 0o700 || r.Read(path) != module {
			t.Errorf("%s: uploaded: %v, mode %v", name, sent, info.Mode())
		}
	}
}

func TestAnUploadClearsOldVersions(t *testing.T) {
	r := newRig(t)
	stem, old := r.homeCache()+"/ensure-module_"+runtime.GOOS+"_"+runtime.GOARCH, time.Now().Add(-48*time.Hour)
	for _, path := range []string{stem + "-old", r.homeCache() + "/part.old"} {
		r.must(os.Chtimes(r.Write(path, ""), old, old))
	}
	r.must(os.Chmod(r.homeCache(), 0o700))
	r.works()
	r.cached(r.homeCache())
}

func TestACacheThatOthersCanOpenIsPassedOver(t *testing.T) {
	r := newRig(t)
	r.must(os.MkdirAll(r.homeCache(), 0o755))
	r.must(os.Chmod(r.homeCache(), 0o755))
	r.works()
	if len(r.glob(r.homeCache()+"/*")) != 0 || len(r.glob(r.sshd.Tmp+"/ensure-modules-*/*")) != 1 {
		t.Error("the module is not in the second place alone")
	}
}

func TestEnsureCache(t *testing.T) {
	r := newRig(t)
	t.Setenv("ENSURE_CACHE", "false")
	r.works()
	if left := r.glob(r.sshd.Tmp + "/*"); left != nil || r.Exists(r.homeCache()) {
		t.Errorf("with the cache off, something was kept: %v", left)
	}

	hostile := " a'b\"; $(touch hacked) "
	t.Setenv("ENSURE_CACHE", "~/"+hostile)
	r.works()
	dir := r.glob(filepath.Join(r.sshd.Home, hostile, "ensure-modules-*"))[0]
	r.cached(dir)

	r.must(os.Chmod(dir, 0o777))
	_ = r.fails("mode 0700", "ENSURE_CACHE")
	t.Setenv("ENSURE_CACHE", "relative")
	_ = r.fails("ENSURE_CACHE", "starts with /")
}

func TestTheCacheAndTheClaimsAreSharedWithAnsible(t *testing.T) {
	r := newRig(t)
	r.UseCollection()
	r.UseSSHD(r.sshd)
	task := func(name string) testlab.Output {
		return r.Run("ansible", "web", "-i", "web,", "-m", "ensure.core.file", "-a", "content=ansible path="+r.Path(name))
	}

	r.works()
	before := r.sshd.Commands()
	if out := task("proof"); out.Code == 0 || !strings.Contains(out.String(), "takeover") || r.sshd.Commands() != before+1 {
		t.Errorf("want a conflict in one command, got %d commands and:\n%s", r.sshd.Commands()-before, out)
	}

	r.must(os.RemoveAll(r.homeCache()))
	if out := task("theirs"); out.Code != 0 {
		t.Fatal(out)
	}
	_, theirs := r.cached(r.homeCache())
	r.wantError(r.try(r.host(), r.file("theirs", "ours")), "ansible")
	if _, now := r.cached(r.homeCache()); !os.SameFile(theirs, now) {
		t.Error("the module that Ansible delivered was sent again")
	}
}
