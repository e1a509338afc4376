package host

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// pinKey is where a saved plan keeps what a source held.
const pinKey = "planned_source"

// A pin describes a source as a plan saw it, with salted digests.
type pin struct {
	Source  string            `json:"source"`
	Exclude []string          `json:"exclude,omitempty"`
	Salt    string            `json:"salt"`
	Files   map[string]string `json:"files"`
}

// sourceOf returns an empty pin for a resource's source, if that is set and known.
func (d definition) sourceOf(v tfvalue.Object) (pin, bool) {
	if v.Text("source") == "" || !v.Known("exclude") {
		return pin{}, false
	}
	spec, _ := d.decode(v, d.options(v)) // a fault in another option does not matter here
	path, exclude := kind.SourceOf(spec)
	if path == nil {
		return pin{}, false
	}
	return pin{Source: *path, Exclude: exclude}, true
}

func (p pin) list(ctx context.Context) ([]source.File, error) {
	return source.Local{}.List(ctx, p.Source, p.Exclude)
}

func (p pin) digests(files []source.File) map[string]string {
	digests := make(map[string]string, len(files))
	for _, file := range files {
		sum := sha256.Sum256([]byte(p.Salt + file.Type + file.SHA256 + file.Target))
		digests[strings.ToValidUTF8(file.Name, "?")] = hex.EncodeToString(sum[:12])
	}
	return digests
}

// pinSource lets the apply of a saved plan tell whether the source has changed.
// A source that cannot be read has not been previewed either.
func (d definition) pinSource(ctx context.Context, config tfvalue.Object, private privateState, diags *diag.Diagnostics) {
	p, ok := d.sourceOf(config)
	if !ok || !tfrun.Current().Has("out") {
		return
	}
	if files, err := p.list(ctx); err == nil {
		p.Salt = rand.Text()
		p.Files = p.digests(files)
		savePrivate(ctx, private, pinKey, p, diags)
	}
}

// savedPlan is nil unless this run applies one.
var savedPlan = sync.OnceValue(func() *tfrun.SavedPlan { return tfrun.Current().SavedPlan() })

var savedPins = sync.OnceValue(func() map[string][]pin {
	pins := map[string][]pin{}
	for _, data := range savedPlan().Private(pinKey) {
		var p pin
		if json.Unmarshal(data, &p) == nil {
			pins[p.Source] = append(pins[p.Source], p)
		}
	}
	return pins
})

// sourceIsAsPlanned refuses a source that was edited between the making of a
// saved plan and the start of its apply. What the apply itself wrote may differ.
func (d definition) sourceIsAsPlanned(ctx context.Context, v tfvalue.Object, diags *diag.Diagnostics) bool {
	wanted, ok := d.sourceOf(v)
	if !ok || savedPlan() == nil {
		return true
	}
	if savedPlan().Encrypted {
		warnIfNewer(ctx, wanted, diags)
		return true
	}
	pins := savedPins()[wanted.Source]
	at := slices.IndexFunc(pins, func(p pin) bool { return slices.Equal(p.Exclude, wanted.Exclude) })
	if at < 0 {
		return true
	}
	files, _ := wanted.list(ctx) // a source that is gone differs in every name
	planned, now := pins[at].Files, pins[at].digests(files)
	names := maps.Clone(planned)
	maps.Copy(names, now)
	var edited []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if planned[name] != now[name] && !tfrun.Current().Wrote(wanted.local(name)) {
			edited = append(edited, filepath.Join(wanted.Source, name))
		}
	}
	if edited != nil {
		diags.AddError("The source of "+d.label(v)+" has changed since the plan was made",
			"The plan did not show this, so it is not applied. Make a new plan. What differs:\n\n  "+strings.Join(edited[:min(len(edited), maxFindings)], "\n  "))
	}
	return edited == nil
}

// local returns the path of one of the source's files.
func (p pin) local(name string) string {
	if home, err := os.UserHomeDir(); err == nil && within(p.Source, "~") {
		return filepath.Join(home, p.Source[1:], name)
	}
	return filepath.Join(p.Source, name)
}

// warnIfNewer only warns, since a fresh checkout is newer than the plan too.
func warnIfNewer(ctx context.Context, p pin, diags *diag.Diagnostics) {
	files, _ := p.list(ctx)
	for _, file := range files {
		path := p.local(file.Name)
		if info, err := os.Stat(path); err == nil && info.ModTime().After(savedPlan().Written) && !tfrun.Current().Wrote(path) {
			diags.AddWarning("The source "+p.Source+" is newer than the plan",
				"The plan is encrypted, so the provider cannot tell whether it showed "+path+" as it is applied.")
			return
		}
	}
}
