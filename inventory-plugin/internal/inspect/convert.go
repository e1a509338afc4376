package inspect

import (
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// ToYAML returns the inventory as YAML that has been read back and found to mean the same.
func ToYAML(inv *model.Inventory, combiner model.Combiner) ([]byte, error) {
	w := yamlWriter{Combiner: combiner, seen: map[any]bool{}}
	top := &value.Map{}
	top.Add("all", w.group(inv.All, inv.Ungrouped))
	text := append([]byte("---\n"), value.TidyYAML(top)...)
	return verified(inv, combiner, text, func(again *model.Inventory, file model.Origin) error {
		root, err := (&document.Loader{Notes: &again.Notes}).Parse(text, file)
		if err != nil {
			return err
		}
		return source.ParseYAML(again, root, file)
	})
}

// ToINI returns the inventory as INI that has been read back and found to mean the same.
func ToINI(inv *model.Inventory, combiner model.Combiner) ([]byte, error) {
	w := iniWriter{Combiner: combiner, inv: inv, seen: map[any]bool{}}
	w.write()
	if w.err != nil {
		return nil, w.err
	}
	return verified(inv, combiner, w.out, func(again *model.Inventory, file model.Origin) error {
		return source.ParseINI(again, string(w.out), file)
	})
}

// verified returns text if reading it gives the same hosts, groups and variables, each set in the same place.
func verified(inv *model.Inventory, combiner model.Combiner, text []byte, read func(*model.Inventory, model.Origin) error) ([]byte, error) {
	const refusal = "the inventory cannot be written in that format"
	again := model.New()
	err := read(again, model.Origin{File: "the result"})
	if err == nil {
		err = again.Finish()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", refusal, err)
	}
	sides := [2]Side{{Inventory: inv}, {Inventory: again}}
	for i := range sides {
		sides[i].Vars, err = precedence.New(sides[i].Inventory, precedence.Options{Combiner: combiner})
		if err != nil {
			return nil, err
		}
	}
	if changes := Compare(sides[0], sides[1], model.Mask{}); len(changes) > 0 {
		return nil, fmt.Errorf("%s; it would change:\n%s", refusal, changes[0])
	}
	for _, group := range inv.Groups {
		if changes := compareVars("", combiner.Set(group.Vars), combiner.Set(again.Group(group.Name).Vars), model.Mask{}); len(changes) > 0 {
			return nil, fmt.Errorf("%s; %s of group %s would change", refusal, changes[0].Variable, group.Name)
		}
	}
	return text, nil
}
