package engine_test

import (
	"os"
	"strings"
	"testing"
)

func TestForceRemovesAPathOfAnyType(t *testing.T) {
	r := newRig(t)
	r.Write("file", "")
	r.Write("full/a", "")
	r.Write("kept/a", "")
	r.must(os.Symlink("kept", r.Path("link")))
	gone := func(path string, more ...any) spec {
		return of("file", path, append(more, "state", "absent", "force", true)...)
	}
	_ = r.refuse("use the kind file with force", of("dir", "link", "state", "absent"))
	_ = r.refuse("not empty", gone("full"))
	r.apply(gone("file"), gone("link", "recursive", true), gone("full", "recursive", true), gone("missing"))
	r.want("what is left", r.names(), []string{"kept", "kept/a"})
}

func TestCreateOnlyLeavesAFileThatExists(t *testing.T) {
	r := newRig(t)
	r.Write("old", "theirs")
	r.apply(file("old", "ours", "create_only", true, "mode", "0600"), file("new", "a 1\n", "create_only", true), by("other", line("new", "a 2")))
	r.wantFile("old", "theirs")
	r.wantMode("old", 0o600)
	r.wantFile("new", "a 2\n")
	r.Write("old", "edited")
	r.wantDrift()
	r.must(os.Remove(r.Path("old")))
	r.wantDrift("old")
}

func TestRecurse(t *testing.T) {
	r := newRig(t)
	for name, mode := range map[string]uint32{"d/plain": 0o600, "d/sub/run": 0o700, "outside": 0o600} {
		r.chmod(r.Write(name, ""), mode)
	}
	r.must(os.Symlink("../outside", r.Path("d/link")))
	r.must(os.Link(r.Path("d/plain"), r.Path("d/twin")))
	r.apply(of("dir", "d", "mode", "0750", "recurse", true), file("d/key", "", "mode", "0400"), file("d/new", ""))
	for name, mode := range map[string]int{"d": 0o750, "d/sub": 0o750, "d/plain": 0o640, "d/sub/run": 0o750, "d/key": 0o400, "d/new": 0o640, "outside": 0o600} {
		r.wantMode(name, mode)
	}
	r.wantDrift()
	r.must(os.Remove(r.Path("d/sub/run")))
	r.chmod(r.Write("d/sub/added", ""), 0o666)
	r.wantDrift("d/sub/added")
	_ = r.refuse("cli claims the mode", by("other", of("mode", "d", "mode", "go+r", "recurse", true)))

	needRoot(t)
	r.apply(of("mode", "d", "owner", "7001", "recurse", true))
	r.want("owners", []uint32{r.stat("d/sub/added").Uid, r.stat("d/link").Uid, r.stat("outside").Uid}, []uint32{7001, 7001, 0})
}

func TestAModeCanBeSetOnALinkItself(t *testing.T) {
	needRoot(t)
	r := newRig(t)
	r.chmod(r.Write("t", ""), 0o644)
	r.must(os.Symlink("t", r.Path("l")))
	r.apply(of("mode", "l", "mode", "0600", "owner", "7001", "follow", false))
	r.wantMode("t", 0o644)
	r.want("owners", []uint32{r.stat("l").Uid, r.stat("t").Uid}, []uint32{7001, 0})
	r.wantDrift()
}

func TestPreserveTakesTheSourcesMode(t *testing.T) {
	r := newRig(t)
	r.chmod(r.Write("src/run", ""), 0o777)
	r.chmod(r.Write("dst/run", ""), 0o600)
	r.apply(of("file", "f", "source", "src/run", "mode", "preserve"), of("tree", "dst", "source", "src", "mode", "preserve"))
	r.wantMode("f", 0o777)
	r.wantMode("dst/run", 0o777)
	r.wantDrift()
}

func TestATreeSaysWhenItChangesARootThatExists(t *testing.T) {
	r := newRig(t)
	r.Write("src/sub/a", "")
	tree := func(path string, more ...any) spec {
		return of("tree", path, append(more, "source", "src", "dir_mode", "0700")...)
	}
	for _, name := range []string{"warned", "left", "accepted"} {
		r.Write(name+"/theirs", "")
		r.chmod(name, 0o755)
	}
	warnings := r.apply(tree("warned"), tree("left", "set_root", false), tree("accepted", "set_root", true), tree("new", "set_root", false)).Warnings
	if len(warnings) != 1 || !strings.Contains(warnings[0], "warned exists already, and changes too (mode 0755 -> 0700)") {
		t.Errorf("warnings are %q", warnings)
	}
	for name, mode := range map[string]int{"warned": 0o700, "left": 0o755, "left/sub": 0o700, "accepted": 0o700, "new": 0o700} {
		r.wantMode(name, mode)
	}
	r.wantDrift()
}

func TestAPurgeDoesNotEmptyAStrangersFolder(t *testing.T) {
	r := newRig(t)
	r.Write("site/css/index.html", "")
	r.Write("www/css/placeholder", "")
	r.must(os.Mkdir(r.Path("empty"), 0o755))
	for _, source := range []string{"www", "empty"} {
		_ = r.refuse("the right way round", of("tree", "site", "source", source, "purge", true))
	}
	r.apply(of("tree", "www", "source", "site", "purge", true, "force", true))
	r.apply(of("tree", "www", "source", "empty", "purge", true))
}

func TestACopyOfASecretIsASecret(t *testing.T) {
	r := newRig(t)
	r.apply(file("src/token", "MARKER", "sensitive", true))
	for _, result := range r.apply(of("file", "copy", "source", "src/token"), of("tree", "dst", "source", "src")).Resources {
		if strings.Contains(result.Diff, "MARKER") || result.SHA256 != "" {
			t.Errorf("the result shows the secret: %+v", result)
		}
	}
	r.wantMode("copy", 0o600)
	if diff := r.apply(file("copy", "other")).Resources[0].Diff; strings.Contains(diff, "MARKER") {
		t.Errorf("the next diff shows it:\n%s", diff)
	}
}
