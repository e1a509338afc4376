package kube

import (
	"fmt"
	"slices"
	"sync"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

// A ledger remembers what this process has done with each set. Terraform does
// not tell a resource that another instance has the same set, as a successor
// under create_before_destroy does, or one at a new address.
type ledger struct {
	entries sync.Map // The ID of a set's record, to its *entry.
}

type entry struct {
	sync.Mutex
	// planned lists the objects of the first plan for the set.
	planned []string
	// applied means that an instance has applied the set, so its predecessor must not delete it.
	applied bool
	// handedOver means that a tainted predecessor has left the set to its successor.
	handedOver bool
	// state is that of the instance that was planned for the set. A create that follows is its replacement.
	state tfvalue.Object
	// unplanned is what an apply would do beyond the changes of its plan.
	unplanned changes
	// taken gives, for each member that another resource takes over, that resource's set.
	taken map[string]manifest.SetID
}

// lock returns the set's entry, which the caller must unlock.
func (l *ledger) lock(set manifest.SetID) *entry {
	value, _ := l.entries.LoadOrStore(set.Record(), &entry{taken: map[string]manifest.SetID{}})
	e := value.(*entry)
	e.Lock()
	return e
}

// notePlan fails if the set has been planned with other objects.
func (l *ledger) notePlan(set manifest.SetID, objects []string) error {
	e := l.lock(set)
	defer e.Unlock()
	if e.planned != nil && !slices.Equal(e.planned, objects) {
		return fmt.Errorf("two resources have the set %s, and each would prune the other's objects; give each its own name", set)
	}
	e.planned = objects
	return nil
}

func (l *ledger) noteState(set manifest.SetID, state tfvalue.Object) {
	e := l.lock(set)
	defer e.Unlock()
	e.state = state
}

func (l *ledger) stateOf(set manifest.SetID) tfvalue.Object {
	e := l.lock(set)
	defer e.Unlock()
	return e.state
}

func (l *ledger) noteUnplanned(set manifest.SetID, unplanned changes) {
	e := l.lock(set)
	defer e.Unlock()
	e.unplanned = unplanned
}

// withMoves makes the changes of objects that move between sets the same before
// and after the other set's turn, whichever of the two that is.
func (l *ledger) withMoves(set manifest.Set, report manifest.Report, planned changes) changes {
	for _, result := range report.Results {
		if from := result.TakenFrom; from != nil && from.Name != "" && (set.RenamedFrom == nil || from.Record() != set.RenamedFrom.Record()) {
			e := l.lock(*from)
			e.taken[result.ID.String()] = set.SetID
			e.Unlock()
			planned[result.ID.String()] = nil // It is a create, if the other set deletes it first.
		}
	}
	e := l.lock(set.SetID)
	defer e.Unlock()
	for name, taker := range e.taken {
		planned[name] = []string{"moved", "to the set " + taker.String()}
	}
	return planned
}
