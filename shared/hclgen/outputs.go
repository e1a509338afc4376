package hclgen

import (
	"fmt"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

// passThrough writes the outputs that hand on those of one module call.
type passThrough struct {
	name           string
	options        OutputOptions
	forEach, count bool
}

func (p passThrough) label(o Output) string {
	return p.name + "_" + o.Name
}

// problem says why passing o on would draw an error or a warning, if it would.
func (p passThrough) problem(o Output) string {
	switch {
	case o.Ephemeral && !p.options.Child:
		return "ephemeral: a root module cannot pass this output on"
	case o.Deprecated != "":
		return "deprecated: " + o.Deprecated
	}
	return ""
}

func (p passThrough) write(o Output) string {
	var b strings.Builder
	fmt.Fprintf(&b, "output %s {\n", emit.Quote(p.label(o)))
	if o.Description != "" {
		// A description was read from HCL, so HCL can carry it.
		description, _ := emit.Value(o.Description, 1)
		fmt.Fprintf(&b, "description = %s\n", description)
	}
	switch {
	case p.forEach:
		fmt.Fprintf(&b, "value = { for key, instance in module.%s : key => instance.%s }\n", p.name, o.Name)
	case p.count:
		fmt.Fprintf(&b, "value = module.%s[*].%s\n", p.name, o.Name)
	default:
		fmt.Fprintf(&b, "value = module.%s.%s\n", p.name, o.Name)
	}
	if o.Sensitive || p.options.SensitiveOutputs {
		b.WriteString("sensitive = true\n")
	}
	if o.Ephemeral {
		b.WriteString("ephemeral = true\n")
	}
	code := emit.Format(b.String()+"}\n", 0)
	if problem := p.problem(o); problem != "" {
		return emit.Comment(problem, 0) + emit.CommentOut(code, 0)
	}
	return code
}
