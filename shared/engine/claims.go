package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/named"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// List implements Host. With no state file, it returns nothing.
func (e *Engine) List(ctx context.Context, selector Selector) (selected []state.Entry, err error) {
	recorded, leave, err := e.look(ctx, e.store)
	if err != nil {
		return nil, err
	}
	defer leave()
	selected, _, err = selector.split(recorded, e.store.path)
	if err != nil {
		return nil, err
	}
	records, err := e.actions.Load()
	actions, _ := selector.splitRecords(records)
	return append(selected, actions...), err
}

// Forget implements Host. An entry goes with its last claim.
func (e *Engine) Forget(ctx context.Context, selector Selector) (dropped []state.Entry, err error) {
	_, err = e.execute(ctx, Request{Check: selector.Check}, func(host plan.Host) (p *plan.Plan, err error) {
		p = &plan.Plan{}
		dropped, p.Entries, err = selector.split(host.State, e.store.path)
		return p, err
	})
	if err != nil {
		return dropped, err
	}
	actions, err := e.forgetActions(ctx, selector)
	return append(dropped, actions...), err
}

func (e *Engine) accept(ctx context.Context, request Request) (Report, error) {
	if len(request.Specs) > 0 || request.Instance != nil {
		return Report{}, errors.New("a request that accepts edits must have no specs")
	}
	paths, err := aliases(request.Accept)
	if err != nil {
		return Report{}, err
	}
	return e.execute(ctx, request, func(host plan.Host) (*plan.Plan, error) { return plan.Accept(ctx, host, paths) })
}

// split returns the selected part of each entry, and what remains of it.
func (s Selector) split(file *state.File, stateFile string) (selected []state.Entry, rest map[string]*state.Entry, err error) {
	if !s.AsRecorded {
		s.Paths, err = aliases(s.Paths)
	}
	if err != nil {
		return nil, nil, err
	}
	isUnused := func(string, state.Claim) bool { return true }
	if s.UnusedFor > 0 {
		lastNamed := named.Times(stateFile)
		isUnused = func(path string, c state.Claim) bool {
			return c.Tokens == nil && time.Since(lastNamed(named.Of(path, c))) >= s.UnusedFor
		}
	}
	selected, rest = []state.Entry{}, map[string]*state.Entry{}
	for entry := range file.Under("/") {
		picked, left := *entry, *entry
		picked.Claims, left.Claims = nil, nil
		for _, c := range entry.Claims {
			if s.picks(entry.Path, c) && isUnused(entry.Path, c) {
				picked.Claims = append(picked.Claims, c)
			} else {
				left.Claims = append(left.Claims, c)
			}
		}
		if picked.Claims == nil && (left.Claims != nil || !s.picks(entry.Path, state.Claim{})) {
			continue
		}
		if s.Gone {
			if info, err := fsys.Lstat(entry.Path); err != nil || info.Type != fsys.Missing {
				continue
			}
		}
		selected, rest[entry.Path] = append(selected, picked), nil
		if left.Claims != nil {
			rest[entry.Path] = &left
		}
	}
	return selected, rest, nil
}

func (s Selector) picks(path string, c state.Claim) bool {
	if s.Gone && c.Absent {
		return false
	}
	atPath := len(s.Paths) == 0 || slices.Contains(s.Paths, path) || slices.Contains(s.Paths, claim.RootOf(c))
	return atPath && (s.Manager == "" || s.Manager == c.Manager) && (s.Key == "" || digest.SameName(c.Key, s.Key) || claim.Name(c) == s.Key || claim.ShownKey(c) == s.Key)
}
