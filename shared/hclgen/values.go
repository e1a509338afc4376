package hclgen

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// writeBareValues writes values for which no module says what is allowed.
func writeBareValues(values map[string]any, depth int) ([]string, error) {
	if len(values) == 0 {
		return nil, nil
	}
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !validName(name) {
			return nil, fmt.Errorf("input %q: a name %s", name, nameRule)
		}
		if slices.Contains(metaArguments, name) {
			return nil, fmt.Errorf("input %q: Terraform reserves this name", name)
		}
		code, err := assignValue(name, values[name], depth)
		if err != nil {
			return nil, err
		}
		lines.WriteString(code)
	}
	return []string{emit.Format(lines.String(), depth)}, nil
}

// checkValues reports every value that Terraform would refuse for its name or
// type and, if complete, every required input that has none. No error shows a value.
func (m *Module) checkValues(values map[string]any, complete bool) error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if m.config.Find("variable", name) == nil {
			errs = append(errs, fmt.Errorf("input %q: %s has no such variable%s", name, m.Dir, m.suggestInput(name)))
		}
	}
	for i := range m.Variables {
		v := &m.Variables[i]
		value, given := values[v.Name]
		switch {
		case !given && v.Required && complete:
			errs = append(errs, fmt.Errorf("input %q is required: expected %s", v.Name, v.ShortType()))
		case given && value == nil && v.Required && !v.Nullable:
			errs = append(errs, fmt.Errorf("input %q cannot be null: expected %s", v.Name, v.ShortType()))
		case given:
			if err := v.checkType(value); err != nil {
				errs = append(errs, fmt.Errorf("input %q: %w", v.Name, err))
			}
		}
	}
	return errors.Join(errs...)
}

func (v *Variable) checkType(value any) error {
	got, err := evaluated(value)
	if err == nil {
		_, err = v.convert(got)
	}
	return err
}

// convert returns the value as the module would receive it. Under a type that
// is newer than this reader, that is unknown, and left for Terraform to check.
func (v *Variable) convert(value cty.Value) (cty.Value, error) {
	if v.constraint == nil {
		return value, nil
	}
	text := v.Type
	if text == "list" || text == "map" { // as before Terraform 0.12
		text += "(any)"
	}
	constraint, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	want, defaults, diags := typeexpr.TypeConstraintWithDefaults(constraint)
	if diags.HasErrors() {
		return cty.DynamicVal, nil
	}
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	converted, err := convert.Convert(value, want)
	if err != nil {
		return cty.DynamicVal, fmt.Errorf("expected %s: %w", v.ShortType(), err)
	}
	return converted, nil
}

// problemWith says why Terraform would refuse what a call sets the input to, or
// returns "". What the expression refers to is unknown, and fits anything.
func (v *Variable) problemWith(expr hcl.Expression) string {
	given, _ := expr.Value(&hcl.EvalContext{}) // each part that cannot be evaluated becomes unknown
	if given.IsNull() && !v.Nullable {
		if v.Required {
			return "cannot be null: expected " + v.ShortType()
		}
		return "" // the default takes its place
	}
	value, err := v.convert(given)
	if err != nil {
		return fmt.Sprintf("does not fit its type: %v", err)
	}
	if !value.IsWhollyKnown() {
		return ""
	}
	rule := v.brokenRule(value)
	if rule == nil {
		return ""
	}
	if message, ok := constantString(config.Arguments(rule.Body)["error_message"]); ok {
		return "breaks a validation rule: " + oneLine(message)
	}
	return "breaks a validation rule"
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// suggestInput returns the end of a sentence that names a similar input, if there is one.
func (m *Module) suggestInput(name string) string {
	names := make([]string, len(m.Variables))
	for i := range m.Variables {
		names[i] = m.Variables[i].Name
	}
	if near := option.Suggest(name, names); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}
