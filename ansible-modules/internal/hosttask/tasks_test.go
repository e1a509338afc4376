package hosttask

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/upload"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// scratch makes an empty folder the working directory and the home.
func scratch(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	t.Setenv("ENSURE_STATE", filepath.Join(dir, "state", "state.json"))
	t.Setenv("LOCK_FILE", "")
}

func request(t *testing.T, module, args string) protocol.Request {
	t.Helper()
	r := protocol.Request{Kind: module}
	decoder := json.NewDecoder(strings.NewReader(args))
	decoder.UseNumber()
	if err := decoder.Decode(&r.Args); err != nil {
		t.Fatal(err)
	}
	return r
}

func run(t *testing.T, r protocol.Request) (protocol.Result, error) {
	return Tasks()[r.Kind](t.Context(), r)
}

func mustRun(t *testing.T, r protocol.Request) protocol.Result {
	t.Helper()
	result, err := run(t, r)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantEmptyFolder(t *testing.T) {
	t.Helper()
	if entries, err := os.ReadDir("."); err != nil || len(entries) > 0 {
		t.Errorf("the folder holds %v (%v), want nothing", entries, err)
	}
}

func TestTakesWhatPlaybooksSend(t *testing.T) {
	scratch(t)
	r := request(t, "line", `{"dest": "~/a.conf", "regex": "^Port", "line": "Port 22", "create": "yes", "owner": null, "mode": 416}`)
	if first, second := mustRun(t, r), mustRun(t, r); !first.Changed || second.Changed {
		t.Errorf("changed = %v, then %v", first.Changed, second.Changed)
	}
	if info, _ := os.Stat("a.conf"); read(t, "a.conf") != "Port 22\n" || info.Mode() != 0o640 {
		t.Errorf("a.conf has mode %v and holds %q", info.Mode(), read(t, "a.conf"))
	}
}

func TestBadOptionsNameTheCauseAndChangeNothing(t *testing.T) {
	for _, c := range []struct{ module, args, want string }{
		{"dir", `{"pth": "d"}`, `did you mean "path"`},
		{"dir", `{"path": "d", "state_fil": "s"}`, `did you mean "state_file"`},
		{"dir", `{"path": "d", "mode": 644}`, "quote the mode"},
		{"dir", `{"path": "d", "lock_timeout": 30}`, "a duration with a unit"},
		{"file", `{"path": "d", "state": "directory"}`, "with the kind dir"},
		{"file", `{"path": "f", "content": {"a": 1}}`, "to_json"},
		{"file", `{"path": "f", "content": "", "force": false}`, `"force": belongs to ansible.builtin`},
		{"batch", `{"resources": [{"kind": "line", "path": "f", "search_string": "a"}]}`, "use key, or regexp"},
		{"drift", `{"strikt": true}`, `did you mean "strict"`},
		{"batch", `{}`, `"resources": is required`},
		{"batch", `{"resources": [{"kind": "dir", "path": "d"}, "d"]}`, "resource 2: expected a mapping"},
		{"batch", `{"resources": [{"kind": "dir", "path": "d"}, {"kind": "lien", "path": "f"}]}`, `resource 2: option "kind": "lien" is unknown; did you mean "line"`},
		{"batch", `{"resources": [{"kind": "dir", "path": "d"}, {"kind": "line", "path": "f"}]}`, `resource 2: option "line"`},
	} {
		scratch(t)
		if _, err := run(t, request(t, c.module, c.args)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.module, c.args, err, c.want)
		}
		wantEmptyFolder(t)
	}
}

func TestCheckModeAllowsForEarlierTasksAndWritesNothing(t *testing.T) {
	scratch(t)
	for module, args := range map[string]string{
		"file": `{"path": "new/parent/f", "content": "x"}`,
		"mode": `{"path": "new/f", "mode": "0600"}`,
	} {
		r := request(t, module, args)
		r.Check = true
		if !mustRun(t, r).Changed {
			t.Errorf("%s is unchanged", module)
		}
	}
	wantEmptyFolder(t)
}

func TestBatchNumbersAFaultOnTheHost(t *testing.T) {
	scratch(t)
	_, err := run(t, request(t, "batch", `{"resources": [{"kind": "dir", "path": "d"}, {"kind": "mode", "path": "gone", "mode": "0600"}]}`))
	if err == nil || !strings.HasPrefix(err.Error(), "resource 2: mode ") {
		t.Errorf("got %v", err)
	}
}

func TestBatchGivesItsManagerAndTakeoverToResources(t *testing.T) {
	scratch(t)
	mustRun(t, request(t, "batch", `{"manager": "base", "resources": [{"kind": "line", "path": "f", "line": "Port 22"}]}`))
	_, err := run(t, request(t, "batch", `{"takeover": true, "resources": [{"kind": "line", "path": "f", "line": "Port 1", "takeover": false}]}`))
	if err == nil || !strings.Contains(err.Error(), "base") {
		t.Errorf("got %v, want a conflict with base", err)
	}
	mustRun(t, request(t, "batch", `{"takeover": true, "resources": [{"kind": "line", "path": "f", "line": "Port 2"}]}`))
	if got := read(t, "f"); got != "Port 2\n" {
		t.Errorf("f holds %q", got)
	}
}

func TestAsksOnlyForSourcesThatDifferAndBeforeAnyWrite(t *testing.T) {
	scratch(t)
	listed := func(name, content string) source.File {
		return source.File{Name: name, Type: "file", Mode: 0o644, Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
	}
	same, other := listed("same", "kept"), listed("other", "new")
	listings := []upload.Listing{{Path: "/site", Files: []source.File{{Name: ".", Type: "dir", Mode: 0o755}, other, same}}}
	write(t, "same", "kept")
	r := request(t, "batch", `{"resources": [{"kind": "dir", "path": "d"}, {"kind": "tree", "path": ".", "source": "/site"}]}`)

	r.Upload = &upload.Sources{Listings: listings}
	result, err := run(t, r)
	if diff := cmp.Diff([]string{other.SHA256}, result.Values[missingKey]); diff != "" || !errors.Is(err, upload.ErrNotSent) {
		t.Errorf("%v\n%s", err, diff)
	}
	if _, err := os.Stat("d"); err == nil {
		t.Error("d was made before the sources were there")
	}

	r.Upload = &upload.Sources{Listings: listings, Offsets: map[string]int64{other.SHA256: 2}, Pack: []byte("..new..")}
	mustRun(t, r)
	if read(t, "other") != "new" {
		t.Errorf("other holds %q", read(t, "other"))
	}
}
