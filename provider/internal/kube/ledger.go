package kube

import (
	"fmt"
	"slices"
	"sync"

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
}

// lock returns the set's entry, which the caller must unlock.
func (l *ledger) lock(set manifest.SetID) *entry {
	value, _ := l.entries.LoadOrStore(set.Record(), &entry{})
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
