package plan

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A nesting finds the steps that want a part within a claim's, or around it.
// The two conflict even while their values agree, since neither could change alone.
type nesting struct{ bySubject, byParent claim.Index[*step] }

func nestingOf(steps []*step) nesting {
	n := nesting{claim.Index[*step]{}, claim.Index[*step]{}}
	for _, s := range steps {
		if !s.wanted() {
			continue
		}
		n.bySubject.Add(s.claim, s)
		for _, parent := range claim.Parents(s.claim) {
			n.byParent.Add(parent, s)
		}
	}
	return n
}

func (n nesting) find(c state.Claim) []*step {
	if c.Absent {
		return nil
	}
	steps := n.byParent.Find(c)
	for _, parent := range claim.Parents(c) {
		steps = append(steps, n.bySubject.Find(parent)...)
	}
	return steps
}

// conflictOfNesting finds two steps of which one wants a part within the other's.
func (t *target) conflictOfNesting() *Fault {
	nested := nestingOf(t.steps)
	for _, s := range t.steps {
		if others := nested.find(s.claim); s.wanted() && len(others) > 0 {
			return conflict(s, others[0], claim.Describe(s.claim))
		}
	}
	return nil
}
