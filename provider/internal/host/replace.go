package host

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

// replacedBy returns the attributes that put the resource somewhere else for certain.
func (p *planning) replacedBy(ctx context.Context) path.Paths {
	switch {
	case p.config.Text("kind") != p.prior.Text("kind"):
		return path.Paths{path.Root("kind")}
	case !p.config.Same(p.subject(), p.prior) && !p.sameSubject(ctx):
		return path.Paths{path.Root(p.subject())}
	case (p.config.Text("scope") == "user") != (p.prior.Text("scope") == "user"):
		return path.Paths{path.Root("scope")}
	case p.movesBetweenLiveMachines(ctx):
		return path.Paths{path.Root("ssh")}
	}
	return nil
}

// sameSubject asks the host whether a new spelling leads to the path that was applied.
func (p *planning) sameSubject(ctx context.Context) bool {
	if !p.hasPath() || !p.config.Known("path") || p.rec.Seen.Unreachable {
		return false
	}
	var seen engine.Observation
	err := p.hosts.use(p.prior, reading, func(host engine.Host) (err error) {
		seen, err = p.resolve(ctx, host, p.config)
		return err
	})
	return err == nil && seen.RealPath == cmp.Or(p.rec.Path, p.prior.Text("id"))
}

// movesBetweenLiveMachines reports that the resource's own ssh names another machine,
// and that both answer. Only a plan that has just refreshed can say so: any other
// may be the second plan of an update whose host was unknown.
func (p *planning) movesBetweenLiveMachines(ctx context.Context) bool {
	from, to := p.hosts.placeOf(p.prior), p.hosts.placeOf(p.config)
	if !p.refreshed.has(p.rec.Token) || !p.hosts.known(p.config) || from.Machine == to.Machine || to.rebuiltSince(from) {
		return false
	}
	if p.hosts.awaitBriefly(ctx, p.config, reading) != nil {
		return false
	}
	var found destination
	err := p.hosts.use(p.config, reading, func(host engine.Host) (err error) {
		found, err = p.locate(ctx, host, p.config, p.rec)
		return err
	})
	return err == nil && found.relocation == otherMachine
}
