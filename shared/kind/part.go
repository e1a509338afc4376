package kind

import (
	"errors"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Part holds the options of every kind that owns a part of a file.
type Part struct {
	Attrs
	Write
	// Create is true when nil.
	Create *bool
}

func (p *Part) asPart() *Part { return p }

// PartOptions returns all the options of a kind that owns a part of a file.
func PartOptions(c *Common, p *Part, own ...option.Set) option.Set {
	create := option.Option{Name: "create", Field: &p.Create, Doc: "Create the file and its parents if they are missing. True by default."}
	return pathOptions(c, "The file. A symlink is followed.", slices.Concat(own...), option.Set{create}, attrOptions(&p.Attrs), writeOptions(&p.Write))
}

// checkPart reports the faults in the options that PartOptions adds.
func checkPart(c *Common, p *Part) error {
	return errors.Join(checkFilePath(c.Path), checkMode("mode", p.Mode), checkWrite(&p.Write))
}

// Anchors say where new text goes. They never move text that is there.
type Anchors struct {
	InsertAfter  string
	InsertBefore string
	FirstMatch   bool
	// Section is the name between the brackets of an INI-style header.
	Section string
}

// anchorOptions binds the options of a.
func anchorOptions(a *Anchors) option.Set {
	return option.Set{
		{Name: "section", Field: &a.Section,
			Doc: "Match and insert only under the header `[SECTION]` of an INI-style file. The header is added if it is missing."},
		{Name: "insert_after", Aliases: []string{"insertafter"}, Field: &a.InsertAfter,
			Doc: "Put new text after the last line that matches this pattern. With `EOF` or no match, it goes at the end."},
		{Name: "insert_before", Aliases: []string{"insertbefore"}, Field: &a.InsertBefore,
			Doc: "Put new text before the last line that matches this pattern, or at the start with `BOF`. With no match, it goes at the end."},
		{Name: "first_match", Aliases: []string{"firstmatch"}, Field: &a.FirstMatch,
			Doc: "Make `insert_after` and `insert_before` use their first match."},
	}
}

// checkAnchors reports the faults in a's options.
func checkAnchors(a *Anchors) error {
	switch {
	case a.InsertAfter != "" && a.InsertBefore != "":
		return fault("insert_before", "give only one of {insert_after} and {insert_before}")
	case strings.HasPrefix(a.Section, "[") || a.Section != "" && text.SectionName("["+a.Section+"]") != a.Section:
		return option.Errorf("section", "expected the name that stands between the brackets of a header, without them")
	}
	return errors.Join(checkPattern("insert_after", a.InsertAfter), checkPattern("insert_before", a.InsertBefore))
}

// checkPattern reports a pattern that can select no line.
func checkPattern(name, pattern string) error {
	if pattern == "" {
		return nil
	}
	if _, err := text.Compile(pattern, false); err != nil {
		return &option.Error{Option: name, Err: err}
	}
	return nil
}
