package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A memory is a host with no disk. Its plans are carried out on its map of files.
type memory struct {
	t     *testing.T
	files map[string]string
	state state.File
}

func newMemory(t *testing.T, files map[string]string) *memory { return &memory{t: t, files: files} }

func (m *memory) host() Host {
	none := func(string) bool { return false }
	return Host{State: &m.state, Disk: view.Of(m.files), Own: none, Needed: none}
}

// resource takes options as name, value, name, value.
func (m *memory) resource(kindName, path string, options ...any) Resource {
	values := map[string]any{"kind": kindName, "path": path, "manager": "cli"}
	for pair := range slices.Chunk(options, 2) {
		values[pair[0].(string)] = pair[1]
	}
	spec, err := kind.Decode(values)
	if err != nil {
		m.t.Fatal(err)
	}
	return Resource{Spec: spec, Path: path, Manager: spec.Base().Manager}
}

func (m *memory) line(text string, options ...any) Resource {
	return m.resource("line", "/f", append(options, "line", text)...)
}

func (m *memory) apply(resources ...Resource) *Plan {
	m.t.Helper()
	p, faults := Apply(m.t.Context(), m.host(), resources, Options{})
	if faults != nil {
		m.t.Fatal(faults)
	}
	for _, change := range p.Changes {
		delete(m.files, change.Path)
		if change.After.Content != nil {
			m.files[change.Path] = change.After.Content.String()
		}
	}
	m.state.Update(p.Entries)
	return p
}

func (m *memory) wantRefusal(words string, resources ...Resource) {
	m.t.Helper()
	if _, faults := Apply(m.t.Context(), m.host(), resources, Options{}); faults == nil || !strings.Contains(faults[0].Err.Error(), words) {
		m.t.Errorf("got %v, want %q", faults, words)
	}
}

func (m *memory) wantClaims(path string, want ...string) {
	m.t.Helper()
	var got []string
	if entry := m.state.Get(path); entry != nil {
		for _, c := range entry.Claims {
			got = append(got, strings.TrimSpace(fmt.Sprint(c.Manager, " ", map[bool]string{true: "no "}[c.Absent], c.Kind, " ", c.Scope)))
		}
	}
	if !slices.Equal(got, want) {
		m.t.Errorf("claims on %s are %q, want %q", path, got, want)
	}
}

func TestOneKeyInTwoSectionsIsTwoClaims(t *testing.T) {
	m := newMemory(t, map[string]string{"/f": "[client]\n[server]\n"})
	m.apply(m.line("port=1", "section", "client"), m.line("port=2", "insert_after", `^\[server`, "manager", "other"))
	m.wantClaims("/f", "cli line [client]", "other line [server]")
	m.wantRefusal("other claims", m.line("port=3", "section", "server"))
}

func TestTheStepThatUndoesAnotherIsNamed(t *testing.T) {
	m := newMemory(t, map[string]string{})
	_, faults := Apply(t.Context(), m.host(), []Resource{m.line("a 1"), m.line("b 1"), m.line("c 1", "regexp", "^a"), m.line("d 1")}, Options{})
	if len(faults) != 1 || faults[0].Index != 2 || !strings.Contains(faults[0].Err.Error(), "conflicts with resource 1") {
		t.Errorf("got %v", faults)
	}
}

func TestOnlyALineThatWeDidNotWriteDrawsAWarning(t *testing.T) {
	m := newMemory(t, map[string]string{"/f": "Port 22\n"})
	for i, want := range []int{1, 0} {
		if p := m.apply(m.line(fmt.Sprint("Port ", i))); len(p.Warnings) != want || len(p.Advice) != want {
			t.Errorf("run %d warns %q", i, p.Warnings)
		}
	}
	if p := m.apply(m.resource("file", "/g", "content", "a 1\n"), m.resource("line", "/g", "line", "a 2")); p.Warnings != nil {
		t.Errorf("a line in our own file warns %q", p.Warnings)
	}
}

func TestSpoilingJSONDrawsAWarning(t *testing.T) {
	m := newMemory(t, map[string]string{"/f": "{\n  \"a\": 1\n}\n"})
	if p := m.apply(m.line(`"b": 2`)); len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "valid JSON before") {
		t.Errorf("warnings are %q", p.Warnings)
	}
}

func TestARunAcceptsNoEditThatItDidNotMake(t *testing.T) {
	m := newMemory(t, map[string]string{})
	isAccepted := func() bool { return m.state.Get("/f").SHA256 == digest.Of(m.files["/f"]) }
	m.apply(m.line("a 1"))
	m.files["/f"] = "a 2\n"
	m.apply(m.line("a 1"))
	if !isAccepted() {
		t.Error("a repair left a trace")
	}
	m.files["/f"] += "by hand\n"
	for _, r := range []Resource{m.line("a 1"), m.line("b 1"), m.resource("mode", "/f", "mode", "0600")} {
		p := m.apply(r)
		if isAccepted() || p.Outcomes[0].SHA256 != digest.Of(m.files["/f"]) {
			t.Errorf("after %v, the edit is accepted or the result's digest is wrong", kind.Encode(r.Spec))
		}
	}
	p, err := Accept(t.Context(), m.host(), []string{"/"})
	if err != nil || !m.state.Update(p.Entries) || !isAccepted() || len(p.Outcomes) != 1 {
		t.Errorf("accepting gives %+v, %v", p, err)
	}
}

func TestAClaimUnderAFormerKeyIsRenewed(t *testing.T) {
	m := newMemory(t, map[string]string{"/f": "log level = 2\n"})
	m.state.Update(map[string]*state.Entry{"/f": {Path: "/f", Type: "file", Claims: []state.Claim{
		{Manager: "cli", Kind: "line", Key: "log", Digest: digest.Of("log level = 2")},
	}}})
	m.apply(m.line("log level = 2"))
	m.wantClaims("/f", "cli line")
}

func TestAnEditStaysWithinTheSizeThatCanBeUndone(t *testing.T) {
	m := newMemory(t, map[string]string{"/f": strings.Repeat("x", view.MaxEditSize-2) + "\n"})
	m.wantRefusal("past the limit of 256 MiB", m.line("a 1", "match", "exact"))
}

func TestPlanningStopsWhenCancelled(t *testing.T) {
	m := newMemory(t, map[string]string{})
	ctx, cancel := context.WithCancel(t.Context())
	host, asked := m.host(), 0
	host.Own = func(string) bool {
		asked++
		cancel()
		return false
	}
	_, faults := Apply(ctx, host, []Resource{m.line("a 1"), m.line("b 1"), m.line("c 1")}, Options{})
	if len(faults) != 1 || !errors.Is(faults[0].Err, context.Canceled) || asked != 1 {
		t.Errorf("got %v after %d resources", faults, asked)
	}
}
