package engine_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A rig is an engine on a scratch folder. Specs are option maps whose relative
// paths are in that folder.
type rig struct {
	*testlab.Lab
	t      *testing.T
	engine *engine.Engine
}

type spec = map[string]any

func file(path, content string, more ...any) spec {
	return with(spec{"kind": "file", "path": path, "content": content}, more...)
}

func line(path, text string, more ...any) spec {
	return with(spec{"kind": "line", "path": path, "line": text}, more...)
}

func of(kindName, path string, more ...any) spec {
	return with(spec{"kind": kindName, "path": path}, more...)
}

func with(s spec, pairs ...any) spec {
	s = maps.Clone(s)
	for pair := range slices.Chunk(pairs, 2) {
		s[pair[0].(string)] = pair[1]
	}
	return s
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{Lab: testlab.New(t), t: t}
	r.configure(engine.Config{})
	return r
}

func (r *rig) configure(config engine.Config) {
	r.t.Helper()
	if config.StateFile == "" {
		config.StateFile = r.State
	}
	config.LockFile = r.State + ".lock"
	var err error
	r.engine, err = engine.New(config)
	r.must(err)
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) request(specs ...spec) (request engine.Request) {
	r.t.Helper()
	for _, s := range specs {
		s = with(s, "path", r.Path(s["path"].(string)))
		if source, ok := s["source"].(string); ok {
			s["source"] = r.Path(source)
		}
		decoded, err := kind.Decode(s)
		r.must(err)
		request.Specs = append(request.Specs, decoded)
	}
	request.Diff = true
	return request
}

func (r *rig) try(specs ...spec) (engine.Report, error) {
	r.t.Helper()
	return r.engine.Apply(r.t.Context(), r.request(specs...))
}

// apply also proves that a check foretells the run without a trace, and that a
// second run does nothing and leaves no drift.
func (r *rig) apply(specs ...spec) engine.Report {
	r.t.Helper()
	before, request := r.everything(), r.request(specs...)
	request.Check = true
	foretold, err := r.engine.Apply(r.t.Context(), request)
	r.must(err)
	r.want("what a check leaves", r.everything(), before)

	report, err := r.try(specs...)
	r.must(err)
	r.want("the check's summary", foretold.Summary(), report.Summary())

	after := r.everything()
	again, err := r.try(specs...)
	r.must(err)
	r.want("changes in a second run", again.Summary().Changed, 0)
	r.want("what a second run leaves", r.everything(), after)
	return report
}

// refuse proves that the specs fail with these words and change nothing.
func (r *rig) refuse(words string, specs ...spec) error {
	r.t.Helper()
	before := r.everything()
	_, err := r.try(specs...)
	if err == nil || !strings.Contains(err.Error(), words) {
		r.t.Fatalf("got error %v, want one with %q", err, words)
	}
	r.want("what a refusal leaves", r.everything(), before)
	return err
}

func (r *rig) want(what string, got, want any) {
	r.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (r *rig) wantFile(name, content string) {
	r.t.Helper()
	r.want(name, r.Read(name), content)
}

func (r *rig) stat(name string) *syscall.Stat_t {
	r.t.Helper()
	info, err := os.Lstat(r.Path(name))
	r.must(err)
	return info.Sys().(*syscall.Stat_t)
}

func (r *rig) wantMode(name string, mode int) {
	r.t.Helper()
	if got := int(r.stat(name).Mode & 0o7777); got != mode {
		r.t.Fatalf("%s has mode %04o, want %04o", name, got, mode)
	}
}

func (r *rig) chmod(name string, mode uint32) { r.must(syscall.Chmod(r.Path(name), mode)) }

// everything describes each path in the folder, and the state file, closely
// enough to show a rewrite.
func (r *rig) everything() map[string]string {
	all := map[string]string{}
	for _, root := range []string{r.Dir, r.State} {
		_ = filepath.Walk(root, func(path string, info fs.FileInfo, _ error) error {
			if info != nil && !strings.HasSuffix(path, ".named") { // which every run that is no check touches
				facts := []any{info.Mode().String(), info.Sys().(*syscall.Stat_t).Ino}
				if !info.IsDir() {
					facts = append(facts, info.Size(), info.ModTime())
				}
				described, _ := json.Marshal(facts)
				all[path] = string(described)
			}
			return nil
		})
	}
	return all
}

// names lists all that is in the folder.
func (r *rig) names() (names []string) {
	for _, path := range slices.Sorted(maps.Keys(r.everything())) {
		if name, inside := strings.CutPrefix(path, r.Dir+"/"); inside {
			names = append(names, name)
		}
	}
	return names
}

func (r *rig) entries() []state.Entry {
	r.t.Helper()
	entries, err := r.engine.List(r.t.Context(), engine.Selector{})
	r.must(err)
	return entries
}

// claims lists each claim as "path manager kind key".
func (r *rig) claims() (claims []string) {
	r.t.Helper()
	for _, entry := range r.entries() {
		for _, c := range entry.Claims {
			text := strings.Join([]string{entry.Path, c.Manager, c.Kind, c.Key}, " ")
			if c.Absent {
				text = "absent: " + text
			}
			claims = append(claims, strings.TrimSpace(strings.ReplaceAll(text, r.Dir+"/", "")))
		}
	}
	return claims
}

// drifted lists the drifted paths.
func (r *rig) drifted() (names []string) {
	r.t.Helper()
	report, err := r.engine.Drift(r.t.Context(), drift.Query{})
	r.must(err)
	r.want("unchecked paths", report.Paths(drift.Unchecked), []string{})
	for _, path := range report.Paths(drift.Drifted) {
		names = append(names, strings.TrimPrefix(path, r.Dir+"/"))
	}
	return names
}

func (r *rig) wantDrift(names ...string) {
	r.t.Helper()
	r.want("drift", r.drifted(), names)
}

func needRoot(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
}
