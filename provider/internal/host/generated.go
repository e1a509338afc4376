package host

import (
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
)

// runWroteSource reports whether anything has written the source since this run
// began. Under exclude it cannot tell, as Terraform's own files may be in there.
func (d definition) runWroteSource(v tfvalue.Object) bool {
	source, ok := d.sourceOf(v)
	return ok && !v.Has("exclude") && tfrun.Current().WroteUnder(source.local("."))
}

// warnOfGeneratedSource speaks up at the plan that finds a copy behind a source
// that applies write. That is the first chance: no provider sees another's plan,
// and Terraform does not call one to apply a resource that has no change.
//
// A source that this very run has written, as a data source does, is not late.
func (p *planning) warnOfGeneratedSource(r reasons) {
	if !p.rec.GeneratedSource || !r.source || r.follows || !p.config.Same("source", p.prior) || !p.isShown() || p.runWroteSource(p.config) {
		return
	}
	p.diags.AddWarning(p.label(p.config)+" is behind its source", fmt.Sprintf(
		"An earlier apply wrote %s, and it has changed since this copy was made. If another provider or a provisioner writes it, "+
			"each change reaches the host one apply late, because this provider cannot see their plans.\n\n"+
			"To get both in one run, give this resource `lifecycle { replace_triggered_by = [...] }` with the resource that writes the source.",
		p.config.Text("source")))
}
