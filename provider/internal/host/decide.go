package host

import (
	"context"
	"slices"
)

// decide finds what an existing resource needs, short of a replacement.
func (p *planning) decide(ctx context.Context) action {
	if p.isLeftAlone() || isKeptOnDestroy(p.prior) && p.edits(preview{}) == nil {
		return noChange
	}
	v := p.preview(ctx, p.rec)
	reasons := reasons{
		edits:   p.edits(v),
		drift:   p.prior.Has("drift") && (!v.holds() || p.config.Has(p.writeOnly())),
		source:  p.prior.Has("changes"),
		follows: p.follow(ctx, v),
	}
	if unreachable(v.err) && !reasons.any() && !p.placeEdited() && p.mayDoWithoutHost(p.prior, p.rec) {
		if !p.rec.Seen.Unreachable { // else the refresh has said so
			p.hosts.warnUnreachable(p.diags, p.config, v.err, p.label(p.config)+" was not checked.")
		}
		return noChange
	}
	p.report(v, reasons)
	p.warnOfGeneratedSource(reasons)

	a := p.choose(v, reasons)
	if a == update {
		p.announce(v, reasons.follows)
		p.expectEffects(ctx, v, reasons.follows)
	} else if a == noChange && p.rec.adopted() {
		p.claimAdopted(ctx, v)
	}
	return a
}

// reasons are the grounds for an update that a reader of the plan can see.
type reasons struct {
	// edits names the attributes that the configuration changes.
	edits         []string
	drift, source bool
	// follows says that this run changes something that the resource reads.
	follows bool
}

func (r reasons) any() bool { return r.edits != nil || r.drift || r.source || r.follows }

// isLeftAlone reports that the configuration rules out a change, whatever the host holds.
func (p *planning) isLeftAlone() bool {
	driftIgnored := p.config.Has("drift") // only ignore_changes can put it there
	return (driftIgnored || p.isPinned()) && p.hosts.known(p.config) && !p.placeEdited() && p.edits(preview{}) == nil
}

// isPinned reports that a new write-only value is no reason to write.
func (p *planning) isPinned() bool { return p.config.Has(p.version()) && !p.prior.Has("drift") }

func (p *planning) placeEdited() bool {
	return !p.rec.adopted() && p.hosts.placeOf(p.config) != p.rec.place
}

func (p *planning) choose(v preview, r reasons) action {
	refreshed := p.refreshed.has(p.rec.Token)
	switch {
	case p.rec.adopted():
		// Without a refresh this may be the second plan of an update, which the prior state does not fit.
		if v.holds() && !r.any() && refreshed {
			return noChange
		}
		return update
	case !p.hosts.placeKnown(p.config), p.hosts.placeOf(p.config).rebuiltSince(p.rec.place), v.to.startsAfresh():
		return update
	case r.drift, r.source, slices.ContainsFunc(r.edits, mayWrite):
		return update
	case r.edits == nil && v.to.relocation == samePlace:
		if (v.holds() || v.checked && p.isPinned()) && !r.follows {
			return noChange
		}
		return update
	case r.follows && refreshed:
		return update
	case v.holds(), p.refreshSawAll() && (v.checked || !p.placeEdited()):
		return adjust
	}
	return update
}

// mayWrite is false for an attribute that only says how to reach or treat the host.
func mayWrite(name string) bool {
	return !slices.Contains([]string{"ssh", "on_destroy", "validate", "in_place", "sensitive", "manager", "takeover"}, name)
}

// refreshSawAll reports that the prior state shows any difference from the host.
// An adjustment then stands even if the host is edited between the two plans.
func (p *planning) refreshSawAll() bool {
	unseenValue := p.config.Has(p.writeOnly()) && !p.config.Has(p.version())
	return p.hasPath() && !unseenValue && !p.rec.Seen.Unreachable
}

// edits names what the configuration says that the state does not.
func (p *planning) edits(v preview) (names []string) {
	for name := range p.config {
		switch {
		case slices.Contains([]string{"id", "revision", "drift", "changes"}, name), p.reports(name):
		case name == p.writeOnly():
			if p.rec.adopted() && p.config.Has(name) {
				names = append(names, name)
			}
		case !p.config.Same(name, p.prior) && (!p.rec.adopted() || !p.agreesWithImport(name, v)):
			names = append(names, name)
		}
	}
	return names
}

// agreesWithImport reports whether the configuration only omits, or spells in
// another way, a value that an import found.
func (p *planning) agreesWithImport(name string, v preview) bool {
	switch {
	case !p.prior.Has(name) || !p.discovered(name) && name != "path":
		return false
	case !p.config.Has(name):
		return true
	case name == "key":
		return v.holds() && v.result.Key == p.rec.Key
	}
	// Another line can hold while the imported one stands too.
	return v.holds() && (name != "line" || isWithheld(p.prior.Text(name)))
}
