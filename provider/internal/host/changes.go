package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// maxChanges bounds the changes attribute, in bytes.
const maxChanges = 64 << 10

// describeSourceChanges says in the state how a source differs from the host. A
// saved plan keeps no warning, but it keeps the refreshed state. The plan's own
// check reports what goes wrong here.
//
// A path that drifted is left to the drift attribute. So a diff's old side is
// always what we wrote, and never a secret that something else put there.
func (r *hostResource) describeSourceChanges(ctx context.Context, host engine.Host, state tfvalue.Object, rec record, findings []drift.Entry) {
	spec, err := r.spec(state)
	if err != nil || rec.adopted() {
		return
	}
	instance := rec.instance(state)
	report, err := host.Apply(ctx, engine.Request{Specs: kind.List{spec}, Check: true, ByPath: true, Instance: &instance})
	if err != nil {
		return
	}
	drifted := map[string]bool{}
	for _, finding := range findings {
		drifted[finding.Path] = true
	}
	changes := slices.DeleteFunc(report.Resources[0].Paths, func(c engine.PathChange) bool { return drifted[c.Path] })
	if len(changes) == 0 {
		return
	}

	var names, diffs strings.Builder
	for i, change := range changes {
		if names.Len() > maxChanges {
			fmt.Fprintf(&names, "and %d more\n", len(changes)-i)
			break
		}
		fmt.Fprintf(&names, "%s: %s", change.Action, strings.ToValidUTF8(change.Path, "?"))
		switch {
		case change.Diff == "" || !r.sourceIsPublic(ctx, state, strings.TrimPrefix(change.Path, rec.Path)):
		case diffs.Len()+len(change.Diff) > maxChanges:
			names.WriteString(" (no room for the diff)")
		default:
			diffs.WriteString(change.Diff)
		}
		names.WriteString("\n")
	}
	state.Set("changes", norm.NFC.String(names.String()+diffs.String()))
}

// sourceIsPublic reports whether anyone may read a file of the source, and no secret is known in it.
func (r *hostResource) sourceIsPublic(ctx context.Context, state tfvalue.Object, member string) bool {
	local, err := r.hosts.engine(engineKey{})
	if err != nil {
		return false
	}
	seen, err := local.Observe(ctx, locatorOf(state.Text("source")+member))
	if err != nil || seen.Mode&0o004 == 0 {
		return false
	}
	_, secret := r.claimsAt(ctx, local, location{"", seen.RealPath})
	return !secret
}
