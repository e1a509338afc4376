package manifest_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestMain(m *testing.M) { testlab.RunWithKube(m) }

// A site is one test's share of the control plane: a namespace, and a set of
// the same name. NS stands for that name in manifests, paths and expectations.
type site struct {
	*testing.T
	kube    *testlab.Kube
	tap     *testlab.KubeTap
	cluster *manifest.Cluster
	// options holds all of the set but its objects.
	options manifest.Set
	name    string
}

var sites atomic.Int32

func newSite(t *testing.T) *site {
	t.Helper()
	t.Parallel()
	return newSerialSite(t)
}

func newSerialSite(t *testing.T) *site {
	t.Helper()
	s := &site{T: t, kube: testlab.SharedKube(t), name: fmt.Sprintf("site%d", sites.Add(1))}
	s.tap = s.kube.Tap(t)
	s.options = manifest.Set{SetID: manifest.SetID{Name: s.name, Namespace: s.name}, Timeout: 2 * time.Minute}
	s.connectAs(testlab.KubeAdmin)
	s.create("/api/v1/namespaces", "metadata: {name: NS}")
	return s
}

func (s *site) connectAs(token string) {
	s.Helper()
	var err error
	s.cluster, err = manifest.Connect(manifest.Connection{Host: s.tap.URL, ClusterCACertificate: s.tap.CA, Token: token})
	s.must(err)
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) expand(text string) string { return strings.ReplaceAll(text, "NS", s.name) }

func (s *site) set(documents ...string) manifest.Set {
	s.Helper()
	set := s.options
	var err error
	set.Objects, err = manifest.Parse("app.yaml", []byte(s.expand(strings.Join(documents, "\n---\n"))))
	s.must(err)
	return set
}

// apply also holds Plan to its word: it writes nothing, and foretells the results.
func (s *site) apply(documents ...string) manifest.Report {
	s.Helper()
	s.tap.Requests()
	planned := s.plan(documents...)
	s.wantNoWrites()
	report, err := s.tryApply(documents...)
	s.must(err)
	if diff := cmp.Diff(planned.Results, report.Results); diff != "" {
		s.Errorf("the plan and the apply differ:\n%s", diff)
	}
	return report
}

func (s *site) tryApply(documents ...string) (manifest.Report, error) {
	s.Helper()
	return s.cluster.Apply(s.Context(), s.set(documents...))
}

func (s *site) plan(documents ...string) manifest.Report {
	s.Helper()
	report, err := s.cluster.Plan(s.Context(), s.set(documents...))
	s.must(err)
	return report
}

// applyFails returns the error, which must have these parts.
func (s *site) applyFails(text string, parts ...string) string {
	s.Helper()
	_, err := s.tryApply(text)
	return s.wantError(err, parts...)
}

func (s *site) wantError(err error, parts ...string) string {
	s.Helper()
	for i := range parts {
		parts[i] = s.expand(parts[i])
	}
	return wantError(s.T, err, parts...)
}

func wantError(t *testing.T, err error, parts ...string) string {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
	return err.Error()
}

// want compares the report's changes: a line for each object, then one for each field.
func (s *site) want(report manifest.Report, lines ...string) {
	s.Helper()
	var got []string
	for line := range strings.Lines(report.Diff()) {
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	s.wantList("changes", got, lines...)
}

func (s *site) wantList(what string, got []string, want ...string) {
	s.Helper()
	for i := range want {
		want[i] = s.expand(want[i])
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (s *site) wantNoWrites() {
	s.Helper()
	s.wantList("writes", s.tap.Writes())
}

func (s *site) wantWarning(report manifest.Report, part string) {
	s.Helper()
	if !slices.ContainsFunc(report.Warnings, func(w string) bool { return strings.Contains(w, s.expand(part)) }) {
		s.Errorf("no warning has %q: %q", part, report.Warnings)
	}
}

// wantSettled applies twice more, the second time without the record, so that
// the server itself has to find every object unchanged.
func (s *site) wantSettled(documents ...string) {
	s.Helper()
	s.want(s.apply(documents...))
	s.wantNoWrites()
	record := s.options.Record()
	s.kube.Delete(s, "/api/v1/namespaces/"+record.Namespace+"/configmaps/"+record.Name)
	s.want(s.apply(documents...))
	for _, write := range s.tap.Writes() {
		if !strings.HasSuffix(write, "/configmaps") && !strings.HasSuffix(write, record.Name) {
			s.Errorf("an unchanged object was written: %s", write)
		}
	}
}

func (s *site) get(path string, keys ...string) any {
	s.Helper()
	object := s.kube.Get(s, s.expand(path))
	if object == nil {
		return nil
	}
	var value any = object
	for _, key := range keys {
		parent, _ := value.(map[string]any)
		value = parent[key]
	}
	return value
}

// wantField compares the value at a dotted path, as fmt prints it.
func (s *site) wantField(path, field, want string) {
	s.Helper()
	if got := fmt.Sprint(s.get(path, strings.Split(field, ".")...)); got != s.expand(want) {
		s.Errorf("%s of %s is %s, want %s", field, path, got, want)
	}
}

func (s *site) wantExists(path string, want bool) {
	s.Helper()
	if got := s.get(path) != nil; got != want {
		s.Errorf("%s exists: %t, want %t", path, got, want)
	}
}

func (s *site) create(path, object string) {
	s.Helper()
	s.kube.Create(s, s.expand(path), s.expand(object))
}
func (s *site) edit(path, patch string) { s.Helper(); s.kube.Edit(s, s.expand(path), s.expand(patch)) }
func (s *site) remove(path string)      { s.Helper(); s.kube.Delete(s, s.expand(path)) }

// whenWaiting calls act the first time that a run waits for an object of this kind.
func (s *site) whenWaiting(kind string, act func()) {
	acted := false
	s.options.Progress = func(progress manifest.Progress) {
		if !acted && strings.HasPrefix(progress.Activity, "waiting for "+kind) {
			acted = true
			act()
		}
	}
	s.Cleanup(func() {
		if !acted {
			s.Errorf("no run waited for a %s", kind)
		}
	})
}

func (s *site) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("it never came true that %s", what)
		}
	}
}
