// Package inspect answers questions about a loaded inventory: explain, lint, report, diff and convert.
package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// Variable is the history of one name.
type Variable struct {
	Name  string      `json:"name"`
	Value value.Shown `json:"value"`
	// Winner made the last assignment.
	Winner Assignment `json:"winner"`
	// Overridden has the others, strongest first.
	Overridden []Assignment `json:"overridden"`
}

// Assignment is one place that sets a variable.
type Assignment struct {
	Value value.Shown `json:"value"`
	model.Origin
	Layer precedence.Layer `json:"layer"`
	Group string           `json:"group,omitempty"`
	// Reason says why the winner outranks it.
	Reason string `json:"reason,omitempty"`
	// Merged is true if hash_behaviour=merge keeps those of its keys that nothing later sets.
	Merged bool `json:"merged,omitempty"`
}

// Explain returns the variables that the steps assign, sorted by name.
func Explain(steps []precedence.Step, combiner model.Combiner, mask model.Mask) []Variable {
	byName := map[string][]precedence.Step{}
	for _, step := range steps {
		byName[step.Name] = append(byName[step.Name], step)
	}
	variables := []Variable{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		variables = append(variables, explain(byName[name], combiner, mask))
	}
	return variables
}

func explain(steps []precedence.Step, combiner model.Combiner, mask model.Mask) Variable {
	describe := func(step precedence.Step) Assignment {
		a := Assignment{Value: value.Shown{Of: mask.Value(step.Var)}, Origin: step.Origin, Layer: step.Layer}
		if step.Group != nil {
			a.Group = step.Group.Name
		}
		return a
	}
	vars := make([]*model.Var, len(steps))
	for i, step := range steps {
		vars[i] = step.Var
	}
	winner := steps[len(steps)-1]
	v := Variable{Name: winner.Name, Value: value.Shown{Of: mask.Value(combiner.Fold(vars)[0])}, Winner: describe(winner), Overridden: []Assignment{}}
	merged := combiner.Merge && isMapping(winner)
	for _, loser := range slices.Backward(steps[:len(steps)-1]) {
		a := describe(loser)
		merged = merged && isMapping(loser)
		a.Reason, a.Merged = reason(winner, loser), merged
		v.Overridden = append(v.Overridden, a)
	}
	return v
}

func isMapping(step precedence.Step) bool {
	_, ok := step.Value.(*value.Map)
	return ok
}

// reason gives the first of Ansible's rules that tells the two apart.
func reason(winner, loser precedence.Step) string {
	w, l := winner.Group, loser.Group
	switch {
	case winner.Layer != loser.Layer:
		return fmt.Sprintf("the layer %q outranks %q", winner.Layer, loser.Layer)
	case winner.Rank != loser.Rank && (winner.Layer == precedence.RoleDefaults || winner.Layer == precedence.RoleVars):
		return "the later role wins"
	case winner.Rank != loser.Rank:
		return "the folder of the later source wins, whatever the groups"
	case w == l && winner.Origin.File != loser.Origin.File:
		return "the file that is read later wins"
	case w == l:
		return "the later assignment wins"
	case w.Depth != l.Depth:
		return fmt.Sprintf("group %s is deeper than %s (%d against %d)", w.Name, l.Name, w.Depth, l.Depth)
	case w.Priority != l.Priority:
		return fmt.Sprintf("group %s has a higher priority than %s (%d against %d)", w.Name, l.Name, w.Priority, l.Priority)
	}
	return fmt.Sprintf("groups %s and %s tie in depth and priority, and %[1]s sorts last", w.Name, l.Name)
}

func (v Variable) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s = %s\n  set at %s\n", v.Name, v.Value, v.Winner.place())
	for _, loser := range v.Overridden {
		verb := "overrides"
		if loser.Merged {
			verb = "merges over"
		}
		fmt.Fprintf(&text, "  %s %s at %s\n    because %s\n", verb, loser.Value, loser.place(), loser.Reason)
	}
	return text.String()
}

func (a Assignment) place() string {
	if a.Group == "" {
		return a.String()
	}
	return a.String() + " for group " + a.Group
}
