package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
)

func receiptFor(step *action.Step) Receipt {
	held := *step.Record
	held.Claims = []action.Claim{step.Claim}
	data, _ := json.Marshal(receipt{Version: receiptVersion, Action: &held}) // plain strings cannot fail
	return data
}

// recordIn returns nil for any receipt but that of an action.
func recordIn(data Receipt) *action.Record {
	var opened receipt
	if json.Unmarshal(data, &opened) != nil || opened.Action == nil || len(opened.Action.Claims) != 1 {
		return nil
	}
	return opened.Action
}

func actorOf(record *action.Record) (action.Actor, error) {
	if k := kinds.Find(record.Kind); k != nil && k.Actor != nil {
		return k.Actor(nil), nil
	}
	return nil, fmt.Errorf("this release does not know the kind %q; upgrade ensure", record.Kind)
}

// destroyAction restores each value that no other claim has a wish for. Deleting
// turns it off instead, whatever it was.
func (e *Engine) destroyAction(ctx context.Context, instance plan.Instance, held *action.Record, check bool) (Report, error) {
	actor, err := actorOf(held)
	if err != nil {
		return Report{}, err
	}
	ending := held.Claims[0]
	step, err := e.beginStep(ctx, held, nil, check)
	if err != nil {
		return Report{}, err
	}
	defer action.Unlock(step.Lock)
	step.Record.Drop(ending)
	for name, value := range held.Origin {
		if step.Record.Wanted(name) {
			continue
		}
		delete(step.Record.Origin, name)
		if instance.Delete {
			value = "false"
		}
		action.Set(&step.Claim.Wants, name, value)
	}
	if step.Claim.Wants != nil && (instance.Revert || instance.Delete) {
		err = actor.Restore(ctx, step)
	}
	if err == nil {
		err = step.Save()
	}
	result := Result{Kind: held.Kind, Path: held.Name}
	describeStep(step, &result, false)
	e.logStep(ctx, step)
	return Report{Resources: []Result{result}, Warnings: step.Warnings}, err
}
