package kube

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

// changes is the attribute of that name: for each object, what happens to it and then the details.
type changes map[string][]string

func changesOf(report manifest.Report, showValues bool) changes {
	found := changes{}
	for _, result := range report.Results {
		if result.Action == manifest.Unchanged {
			continue
		}
		if result.Action == manifest.Deleted {
			result.Note = "" // It may not hold until the apply, so it is given as a warning.
		}
		lines := []string{string(result.Action)}
		if result.Recreated {
			lines[0] = "recreated"
		}
		if from := result.TakenFrom; from != nil && from.Name == "" {
			lines = append(lines, "adopted: it exists, and is in no set")
		}
		found[result.ID.String()] = slices.Concat(lines, fieldLines(result, showValues), result.Effects())
	}
	return found
}

// schemaPath matches a version of a CRD that comes or goes, or the start of a path into its schema.
var schemaPath = regexp.MustCompile(`^spec\.versions\[[^\]]*\](\.schema\b|$)`)

// fieldLines gives a line to each field, and one to all of a CRD's schema.
func fieldLines(result manifest.Result, showValues bool) []string {
	lines := []string{}
	for _, change := range result.Fields {
		switch schema := schemaPath.FindString(change.Path); {
		case schema != "" && result.Kind == "CustomResourceDefinition":
			lines = append(lines, schema)
		case showValues:
			lines = append(lines, change.String())
		default:
			lines = append(lines, change.Path)
		}
	}
	return slices.Compact(lines)
}

// value has an unknown entry where c has nil.
func (c changes) value() types.Map {
	entries := map[string]attr.Value{}
	for name, lines := range c {
		entries[name] = types.ListUnknown(types.StringType)
		if lines != nil {
			entries[name], _ = types.ListValueFrom(context.Background(), types.StringType, lines) // Any text fits.
		}
	}
	return types.MapValueMust(linesType, entries)
}

// beyond returns the changes that approved does not cover. More fields of an object that was to be updated are covered.
func (c changes) beyond(approved changes) changes {
	extra := maps.Clone(c)
	maps.DeleteFunc(extra, func(name string, lines []string) bool {
		planned := approved[name]
		return slices.Equal(lines, planned) || len(planned) > 0 && planned[0] == lines[0] && lines[0] == string(manifest.Updated)
	})
	return extra
}

func (c changes) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(&text, "%-9s %s\n", c[name][0], name)
		for _, line := range c[name][1:] {
			fmt.Fprintln(&text, "   ", line)
		}
	}
	return indented(text.String())
}
