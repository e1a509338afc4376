package host

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// conflicts finds resources of one configuration that would undo each other. The
// engine cannot: it takes a second instance for the successor of the first.
// Only the provider process sees both being planned.
type conflicts struct {
	mu     sync.Mutex
	byPath map[location][]writer
}

// A writer is a resource that has been planned for a path.
type writer struct {
	// token is the same when Terraform plans one instance twice, to replace it.
	token string
	spec  kind.Spec
	// alone is the result of checking the spec by itself.
	alone engine.Result
}

// checkPath checks a resource together with those already planned for its path.
func (c *conflicts) checkPath(ctx context.Context, host engine.Host, machine string, latest writer) (diags diag.Diagnostics) {
	group := append(c.add(location{machine, latest.alone.RealPath}, latest), latest)
	if len(group) == 1 {
		return nil
	}
	slices.SortStableFunc(group, func(a, b writer) int { return cmp.Compare(rank(a.spec), rank(b.spec)) })
	file, specs := latest.alone.RealPath, batch(group)
	try := func(specs ...kind.Spec) (engine.Report, error) {
		return host.Apply(ctx, engine.Request{Specs: specs, Check: true, Tentative: true})
	}
	report, err := try(specs...)
	if err != nil {
		// The disk may have changed since a member was checked alone.
		if slices.ContainsFunc(group, func(member writer) bool { _, err := try(member.spec); return err != nil }) {
			return nil
		}
		diags.AddError("Two resources conflict over "+file,
			"This resource and another one of this configuration cannot both hold, so each apply would undo one of them. "+
				"Keep one, or make them agree. This path also has:\n"+listOthers(group, latest))
	} else if whole := group[0]; whole.spec.Kind() == "file" && report.Resources[len(group)-1].SHA256 != whole.alone.SHA256 {
		diags.AddWarning("Two resources write "+file,
			"An ensure_file owns the whole content of this file, and another resource edits a part of it. "+
				"Each will see the other's work as drift, and the plan will never be empty.\n\n"+
				"Put the text in the file's content, or give the ensure_file `lifecycle { ignore_changes = [content, drift] }`.")
	}
	return diags
}

// batch returns the group's specs. In a batch, a mode spec may refine what
// another kind set; in Terraform that is a conflict, so each resource's
// attributes are restated as a mode spec.
func batch(group []writer) (specs []kind.Spec) {
	var restated []kind.Spec
	for _, member := range group {
		specs = append(specs, member.spec)
		mode := &kind.Mode{}
		options := member.spec.Options().Encode()
		if member.spec.Kind() != "tree" && member.spec.Kind() != "link" &&
			mode.Options().Decode(mode.Options().Take(options)) == nil && mode.Attrs != (kind.Attrs{}) {
			restated = append(restated, mode)
		}
	}
	return append(specs, restated...)
}

func listOthers(group []writer, latest writer) (list string) {
	for _, member := range group {
		if member.token != latest.token {
			list += strings.TrimRight(fmt.Sprintf("\n  ensure_%s %s", typeName(member.spec), member.alone.Key), " ")
		}
	}
	return list
}

func typeName(spec kind.Spec) string {
	if _, ok := spec.(*kind.Custom); ok {
		return "custom"
	}
	return spec.Kind()
}

// add returns the earlier resources that latest could disturb.
func (c *conflicts) add(at location, latest writer) (others []writer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPath == nil {
		c.byPath = map[location][]writer{}
	}
	earlier := slices.DeleteFunc(c.byPath[at], func(other writer) bool { return other.token == latest.token })
	c.byPath[at] = append(earlier, latest)
	for _, other := range earlier {
		if !independent(other, latest) {
			others = append(others, other)
		}
	}
	return others
}

// independent spares a file of many plain lines a check of every pair.
func independent(a, b writer) bool {
	plain := func(spec kind.Spec) bool {
		line, ok := spec.(*kind.Line)
		return ok && line.Key == "" && line.Regexp == "" && line.Match != "exact" && !line.IgnoreCase && line.Attrs == kind.Attrs{}
	}
	return plain(a.spec) && plain(b.spec) && a.alone.Key != b.alone.Key
}

// rank orders what makes a path before what edits it.
func rank(spec kind.Spec) int {
	if slices.Contains([]string{"tree", "dir", "file", "link"}, spec.Kind()) {
		return 0
	}
	return 1
}

// checkName is checkPath for a kind that has no path.
func (c *conflicts) checkName(d definition, machine string, latest writer) (diags diag.Diagnostics) {
	options := latest.spec.Options()
	ours := options.Encode()
	name := d.Name + " " + latest.alone.RealPath
	for _, other := range c.add(location{machine, name}, latest) {
		theirs := other.spec.Options().Encode()
		opposed := slices.ContainsFunc(options, func(o option.Option) bool {
			return o.NoDefault && ours[o.Name] != nil && theirs[o.Name] != nil && ours[o.Name] != theirs[o.Name]
		})
		// A name has one record of success, so it stands for one program.
		if opposed || d.Prints && !reflect.DeepEqual(ours, theirs) {
			diags.AddError("Two resources conflict over the "+name,
				"Another resource of this configuration has this name on this host and asks for something else, so each apply would undo one of them. "+
					"Keep one, or make them agree.")
			break
		}
	}
	return diags
}
