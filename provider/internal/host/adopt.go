package host

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// claimAdopted records the claim of an imported or moved resource that needs no
// change. Terraform never applies such a resource, so this is the only chance.
// It waits until the resource is in Terraform's state, or is sure to get there.
func (p *planning) claimAdopted(ctx context.Context, v preview) {
	host, err := p.hosts.of(p.config)
	if err != nil || v.spec == nil || !p.hasPath() || !p.hosts.records() || p.recordedReceipt(ctx, host, v.to.path, p.rec) != nil {
		return
	}
	if run := tfrun.Current(); p.adoptedNow.has(p.rec.Token) && (run.Command() != "apply" || !run.Has("auto-approve")) {
		warnUnclaimed(p.diags, p.label(p.config))
		return
	}
	instance := p.rec.instance(p.config)
	if _, err := host.Apply(ctx, engine.Request{Specs: kind.List{v.spec}, RecordOnly: true, Instance: &instance}); err != nil {
		p.diags.AddWarning("No claim was recorded for "+p.label(p.config), err.Error()+"\n\nThe next plan or apply tries again.")
	}
}

func warnUnclaimed(diags *diag.Diagnostics, label string) {
	diags.AddWarning("An imported or moved resource has no claim yet", fmt.Sprintf(
		"Terraform does not call the provider to apply an import or a move that changes nothing. The claim on %s is recorded by the first plan or apply "+
			"that follows this one. Until then, `ensure drift` and other managers do not know of it. "+
			"What is there was not written by this resource, so a destroy leaves it.", label))
}

// adopt returns the record of a resource that is being imported or moved here.
func (r *hostResource) adopt(key string) record {
	rec := record{Token: rand.Text(), Key: key}
	r.adoptedNow.add(rec.Token)
	return rec
}
