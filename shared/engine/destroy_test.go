package engine_test

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

func (r *rig) create(s spec) *engine.Instance {
	r.t.Helper()
	return r.update(&engine.Instance{Token: rand.Text()}, s)
}

func (r *rig) update(instance *engine.Instance, s spec) *engine.Instance {
	r.t.Helper()
	request := r.request(by("terraform", s))
	request.Instance = instance
	report, err := r.engine.Apply(r.t.Context(), request)
	r.must(err)
	instance.Receipt = report.Receipt
	findings, err := r.engine.Verify(r.t.Context(), instance.Receipt)
	r.must(err)
	r.want("findings after apply", len(findings), 0)
	return instance
}

// destroy wants a warning with these words, or none if they are empty.
func (r *rig) destroy(instance *engine.Instance, words string) {
	r.t.Helper()
	report, err := r.engine.Destroy(r.t.Context(), *instance, false)
	r.must(err)
	if said := strings.Join(report.Warnings, "\n"); !strings.Contains(said, words) || words == "" && said != "" {
		r.t.Fatalf("warnings are %q, want %q", said, words)
	}
}

func TestRevertPutsEverythingBack(t *testing.T) {
	const original = "a 1\r\nb 1\r\n[s]\r\nb 2\r\n[t]\r\nb 1\r\n# BEGIN ensure old\r\nx\r\n# END ensure old\r\n"
	for name, versions := range map[string][]spec{
		"a new file and its parents":  {file("p/q/new", "1"), file("p/q/new", "2")},
		"a replaced file":             {file("f", "1", "mode", "0600"), file("f", "2", "mode", "0666")},
		"right at first":              {file("f", original), file("f", "2")},
		"a line that was there":       {line("f", "a 1")},
		"an added line":               {line("f", "c 1"), line("f", "c 2")},
		"a replaced line":             {line("f", "a 2"), line("f", "a 3")},
		"collapsed lines":             {line("f", "b 3", "on_multiple", "all")},
		"collapsed into the middle":   {line("f", "b 2", "on_multiple", "all")},
		"removed copies":              {line("f", "b 1")},
		"a line whose key changes":    {line("f", "a 2"), line("f", "c 1", "sensitive", true), line("f", "# note")},
		"a line in a new file":        {line("p/new", "a 1"), line("p/new", "b 1")},
		"backrefs":                    {line("f", `z \1`, "regexp", `^a (\d)`, "backrefs", true)},
		"a new block":                 {of("block", "f", "name", "new", "content", "y")},
		"a replaced block":            {of("block", "f", "name", "old", "content", "y")},
		"a mode":                      {of("mode", "f", "mode", "0600"), of("mode", "f", "mode", "u+x")},
		"a new directory":             {of("dir", "p/d", "mode", "0700")},
		"a retargeted link":           {of("link", "l", "target", "elsewhere")},
		"a tree over a file":          {of("tree", ".", "source", "../home/two"), of("tree", ".", "source", "../home/one")},
		"a line in a new section":     {line("f", "k 1", "section", "new"), line("f", "k 2", "section", "new")},
		"a line in a section":         {line("f", "b 3", "section", "s")},
		"the last of several":         {line("f", "b 2", "on_multiple", "last")},
		"a block in a new section":    {of("block", "f", "name", "new", "content", "y", "section", "new")},
		"a file that is only created": {file("p/new", "1", "create_only", true), file("p/new", "2", "create_only", true)},
		"a file that was there":       {file("f", "1", "create_only", true, "mode", "0600")},
		"a recursion":                 {of("mode", ".", "mode", "go=", "recurse", true), of("mode", ".", "mode", "g+w", "recurse", true)},
		"a new tree":                  {of("tree", "p/t", "source", "../home/two")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.chmod(r.Write("f", original), 0o640)
			r.must(os.Symlink("f", r.Path("l")))
			for _, name := range []string{"one/f", "two/f", "two/sub/g"} {
				r.Write("../home/"+name, name)
			}
			instance := r.create(versions[0])
			for _, version := range versions[1:] {
				r.update(instance, version)
				r.wantDrift()
			}
			r.destroy(instance, "")
			r.want("files", r.names(), []string{"f", "l"})
			r.wantFile("l", original)
			r.wantMode("f", 0o640)
			r.want("claims", r.claims(), []string(nil))
			originals, _ := os.ReadDir(r.State + ".originals")
			r.want("originals", len(originals), 0)
		})
	}
}

func TestDestroyLeavesWhatItCannotTakeBack(t *testing.T) {
	for name, c := range map[string]struct {
		before  bool
		meddle  func(*rig)
		words   string
		content string
	}{
		"edited since":  {false, func(r *rig) { r.Write("f", "edited") }, "someone has edited", "edited"},
		"shared":        {false, func(r *rig) { r.apply(by("ansible", line("f", "ours"))) }, "ansible also claims", "ours\n"},
		"original lost": {true, func(r *rig) { r.must(os.RemoveAll(r.State + ".originals")) }, "is lost", "ours\n"},
		"state lost":    {true, func(r *rig) { r.must(os.Remove(r.State)) }, "is lost", "ours\n"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			if c.before {
				r.Write("f", "orig")
			}
			instance := r.create(file("f", "ours\n"))
			c.meddle(r)
			r.destroy(instance, c.words)
			r.wantFile("f", c.content)
		})
	}
}

func TestDestroyKeepsADirectoryWithOthersFiles(t *testing.T) {
	r := newRig(t)
	instance := r.create(of("dir", "d"))
	r.Write("d/theirs", "")
	r.destroy(instance, "still holds")
	r.want("files", r.names(), []string{"d", "d/theirs"})
}

func TestDestroyWithoutTheStateFileRemovesWhatItCreated(t *testing.T) {
	r := newRig(t)
	instance := r.create(file("d/f", "ours"))
	r.must(os.Remove(r.State))
	r.destroy(instance, "")
	r.want("files", r.names(), []string(nil))
}

func TestWhatCannotBeRevertedIsSaid(t *testing.T) {
	r := newRig(t)
	r.Write("src/a", "")
	r.Write("dst/theirs", "")
	request := r.request(of("tree", "dst", "source", "src", "purge", true, "force", true))
	request.Instance, request.Check = &engine.Instance{Token: "t"}, true
	report, err := r.engine.Apply(t.Context(), request)
	r.must(err)
	r.want("warnings", report.Warnings, []string{"purge removes " + r.Path("dst/theirs") + ", which destroy does not bring back"})

	needRoot(t)
	r.chmod(r.Write("program", ""), 0o4755)
	r.destroy(r.create(of("mode", "program", "owner", "nobody")), "setuid")
	r.wantMode("program", 0o755)
}

func TestOriginalComesBackAsPrivateAsItWas(t *testing.T) {
	r := newRig(t)
	r.chmod(r.Write("f", "secret"), 0o600)
	instance := r.create(file("f", "public"))
	r.chmod("f", 0o664)
	r.destroy(instance, "")
	r.wantFile("f", "secret")
	r.wantMode("f", 0o600)

	instance = r.create(file("f", "public"))
	r.apply(of("mode", "f", "mode", "0644"))
	r.destroy(instance, "cli claims another mode")
	r.wantFile("f", "public")

	instance = r.create(file("f", "other"))
	r.must(os.Remove(r.Path("f")))
	r.destroy(instance, "deleted since")
}

func TestDestroyWritesAsTheResourceDid(t *testing.T) {
	r := newRig(t)
	inode := r.stat(r.Write("f", "old")).Ino
	instance := r.create(file("f", "new", "in_place", true))
	instance.Write = kind.Write{InPlace: true, Validate: "grep -q new %s"}
	if _, err := r.engine.Destroy(t.Context(), *instance, false); err == nil {
		t.Fatal("validate was not asked")
	}
	instance.Write.Validate = ""
	r.destroy(instance, "")
	r.wantFile("f", "old")
	r.want("inode", r.stat("f").Ino, inode)
}

func TestKeepAndDelete(t *testing.T) {
	r := newRig(t)
	r.Write("deleted", "orig")
	r.destroy(r.update(&engine.Instance{Token: "a", OnDestroy: engine.Keep}, file("kept", "x")), "")
	r.destroy(r.update(&engine.Instance{Token: "b", OnDestroy: engine.Delete}, file("deleted", "orig")), "")
	r.want("files", r.names(), []string{"kept"})
	r.want("claims", r.claims(), []string(nil))
}

func TestSuccessorKeepsThePathAndInheritsTheOriginal(t *testing.T) {
	for _, next := range []string{"same", "other"} {
		r := newRig(t)
		r.Write("f", "orig")
		first := r.create(file("f", "same"))
		second := r.create(file("f", next))
		r.destroy(first, "")
		r.wantFile("f", next)
		r.destroy(second, "")
		r.wantFile("f", "orig")
	}
}

func TestSuccessorIsSafeWithoutRecords(t *testing.T) {
	r := newRig(t)
	r.configure(engine.Config{Record: new(false)})
	first := r.create(file("f", "x"))
	r.configure(engine.Config{Record: new(false)})
	r.create(file("f", "x"))
	r.destroy(first, "")
	r.wantFile("f", "x")
}

func TestLastUserRemovesWhatTheFirstCreated(t *testing.T) {
	r := newRig(t)
	var instances []*engine.Instance
	for _, s := range []spec{line("p/q/f", "a"), line("p/q/f", "b"), of("dir", "p/q"), file("p/q/g", ""), of("mode", "p/q/g", "mode", "0600")} {
		instances = append(instances, r.create(s))
	}
	for _, instance := range instances {
		r.destroy(instance, "")
	}
	r.want("files", r.names(), []string(nil))
	r.want("claims", r.claims(), []string(nil))
}

// The receipt was written by the first release, and must open in every later one.
func TestReceiptOfVersion1(t *testing.T) {
	r := newRig(t)
	receipt := `{"version":1,"entries":[{"path":"` + r.Write("f", "x") + `","type":"file","sha256":"","claims":[{"manager":"terraform",` +
		`"kind":"file","digest":"hmac:KEY:79cbbe50235e0476b18f64a941bee454","origin":{"created":true,"added":true}}]}]}`
	r.destroy(&engine.Instance{Token: "t", Receipt: []byte(receipt)}, "")
	r.want("files", r.names(), []string(nil))

	_, err := r.engine.Verify(t.Context(), []byte(`{"version":2}`))
	r.want("a newer receipt is refused", err != nil && strings.Contains(err.Error(), "upgrade"), true)
}

func TestClaimFollowsARenamedManager(t *testing.T) {
	r := newRig(t)
	r.Write("f", "orig")
	instance := r.create(file("f", "1"))
	request := r.request(by("platform", file("f", "2")))
	request.Instance = instance
	_, err := r.engine.Apply(t.Context(), request)
	r.must(err)
	r.want("claims", r.claims(), []string{"f platform file"})
	r.destroy(instance, "")
	r.wantFile("f", "orig")
}
