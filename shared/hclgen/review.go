package hclgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
)

// review compares one call with its module, and queues what can be added.
type review struct {
	module   *Module
	call     *config.Block
	outputs  *outputIndex
	opts     UpdateOptions
	edit     *insertions
	findings []Finding
}

func (r *review) run() error {
	paragraphs := r.providers()
	for i := range r.module.Variables {
		v := &r.module.Variables[i]
		if v.Required && r.call.Args[v.Name] == nil {
			code, err := v.assignment(InputOptions{}, 1)
			if err != nil {
				return err
			}
			paragraphs = append(paragraphs, v.comment(r.opts.ShortComments, 1)+code)
			r.note("input", v.Name, r.call.Range, "")
		}
	}
	if body, ok := r.call.Body.(*hclsyntax.Body); ok && len(paragraphs) > 0 {
		r.edit.extendBlock(body.SrcRange, strings.Join(paragraphs, "\n"))
	}
	r.givenInputs()
	r.passedOutputs()
	if !r.opts.NoOutputs {
		r.newOutputs()
	}
	return nil
}

// note records a problem, or with none, an addition.
func (r *review) note(kind, name string, at hcl.Range, problem string) {
	r.findings = append(r.findings, Finding{
		Module: r.call.Labels[0], Kind: kind, Name: name,
		Added: problem == "", Problem: problem, File: at.Filename, Line: at.Start.Line,
	})
}

func (r *review) providers() []string {
	aliases, passed := r.module.aliases(), r.call.Args["providers"]
	if passed == nil {
		for _, alias := range aliases {
			r.note("provider", alias, r.call.Range, "")
		}
		if len(aliases) == 0 {
			return nil
		}
		return []string{providersArgument(aliases)}
	}
	pairs, _ := hcl.ExprMap(passed)
	for _, alias := range aliases {
		if !slices.ContainsFunc(pairs, func(pair hcl.KeyValuePair) bool { return providerReference(pair.Key) == alias }) {
			r.note("provider", alias, passed.Range(), "is missing from providers")
		}
	}
	return nil
}

// givenInputs finds the arguments that Terraform would refuse or warn about.
func (r *review) givenInputs() {
	args := r.call.Args
	inFileOrder := func(a, b string) int {
		return cmp.Or(cmp.Compare(args[a].Range().Start.Byte, args[b].Range().Start.Byte), cmp.Compare(a, b))
	}
	for _, name := range slices.SortedFunc(maps.Keys(args), inFileOrder) {
		if slices.Contains(metaArguments, name) {
			continue
		}
		at := args[name].Range()
		i := slices.IndexFunc(r.module.Variables, func(v Variable) bool { return v.Name == name })
		if i < 0 {
			r.note("input", name, at, "is gone from the module"+r.module.suggestInput(name))
			continue
		}
		v := &r.module.Variables[i]
		if problem := v.problemWith(args[name]); problem != "" {
			r.note("input", name, at, problem)
		}
		if v.Deprecated != "" {
			r.note("input", name, at, "is deprecated: "+oneLine(v.Deprecated))
		}
	}
}

// passedOutputs finds the caller's outputs that Terraform would refuse or warn about.
func (r *review) passedOutputs() {
	for _, use := range r.outputs.uses[r.call.Labels[0]] {
		i := slices.IndexFunc(r.module.Outputs, func(o Output) bool { return o.Name == use.name })
		switch {
		case use.name == "":
		case i < 0:
			r.note("output", use.name, use.at, "is gone from the module")
		case use.direct && r.module.Outputs[i].Ephemeral && !use.by.Ephemeral:
			r.note("output", use.name, use.at, "is ephemeral, which output "+use.by.Name+" cannot pass on")
		case use.direct && r.module.Outputs[i].Sensitive && !use.by.Sensitive:
			r.note("output", use.name, use.at, "is sensitive, so output "+use.by.Name+" needs sensitive = true")
		case r.module.Outputs[i].Deprecated != "" && use.by.Deprecated == "":
			r.note("output", use.name, use.at, "is deprecated: "+oneLine(r.module.Outputs[i].Deprecated))
		}
	}
}

func (r *review) newOutputs() {
	name := r.call.Labels[0]
	call := passThrough{name: name, options: r.opts.OutputOptions, forEach: r.call.Args["for_each"] != nil, count: r.call.Args["count"] != nil}
	used := map[string]bool{}
	for _, use := range r.outputs.uses[name] {
		used[use.name] = true
	}
	for _, o := range r.module.Outputs {
		if used[""] || used[o.Name] || r.outputs.labels[call.label(o)] || call.problem(o) != "" {
			continue
		}
		r.outputs.labels[call.label(o)] = true
		r.edit.appendBlock(call.write(o))
		r.note("output", o.Name, r.call.Range, "")
	}
}
