package kind

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Part holds the options of every kind that owns a part of a file.
type Part struct {
	Attrs
	Write
	// Create is true when nil.
	Create *bool
}

func (p *Part) options() option.Set {
	create := option.Option{Name: "create", Field: &p.Create, Doc: "Create the file and its parents if they are missing. True by default."}
	return slices.Concat(option.Set{create}, p.Attrs.options(), p.Write.options())
}

func (p *Part) check() error { return errors.Join(p.Mode.check("mode"), p.Write.check()) }

// Anchors say where new text goes. They never move text that is there.
type Anchors struct {
	InsertAfter  string
	InsertBefore string
	FirstMatch   bool
}

func (a *Anchors) options() option.Set {
	return option.Set{
		{Name: "insert_after", Aliases: []string{"insertafter"}, Field: &a.InsertAfter,
			Doc: "Put new text after the last line that matches this pattern. With `EOF` or no match, it goes at the end."},
		{Name: "insert_before", Aliases: []string{"insertbefore"}, Field: &a.InsertBefore,
			Doc: "Put new text before the last line that matches this pattern, or at the start with `BOF`. With no match, it goes at the end."},
		{Name: "first_match", Aliases: []string{"firstmatch"}, Field: &a.FirstMatch,
			Doc: "Make `insert_after` and `insert_before` use their first match."},
	}
}

func (a *Anchors) check() error {
	if a.InsertAfter != "" && a.InsertBefore != "" {
		return option.Errorf("insert_before", "%w", option.Advice("give only one of {insert_after} and {insert_before}"))
	}
	return errors.Join(checkPattern("insert_after", a.InsertAfter), checkPattern("insert_before", a.InsertBefore))
}

// Block holds when Content stands between the block's two markers.
type Block struct {
	Common
	Part
	Anchors
	Name    string
	Content *string
	Marker  string
}

func (*Block) Kind() string { return "block" }

func (b *Block) Options() option.Set {
	return b.Common.options("The file. A symlink is followed.", option.Set{
		{Name: "name", Field: &b.Name, Doc: "Tells this block from others in the file. Required unless `marker` does without it."},
		{Name: "content", Aliases: []string{"block"}, Field: &b.Content, Doc: "The text between the markers. It takes the file's line ends."},
		{Name: "marker", Field: &b.Marker,
			Doc: "The marker line, in which `{mark}` becomes `BEGIN` or `END`. The default is `# {mark} ensure {name}`."},
	}, b.Anchors.options(), b.Part.options())
}

// Markers returns the lines that stand around the content.
func (b *Block) Markers() (begin, end string) {
	marker := func(mark string) string {
		return strings.NewReplacer("{mark}", mark, "{name}", b.Name).Replace(cmp.Or(b.Marker, "# {mark} ensure {name}"))
	}
	return marker("BEGIN"), marker("END")
}

func (b *Block) check() error {
	var err error
	switch begin, end := b.Markers(); {
	case b.Name == "" && (b.Marker == "" || strings.Contains(b.Marker, "{name}")):
		err = option.Errorf("name", "is required, and must not be empty")
	case begin == end:
		err = option.Errorf("marker", "must hold {mark}")
	case strings.ContainsAny(begin, "\r\n"):
		err = option.Errorf("name", "a marker must not hold a line end")
	case b.Content == nil && b.Wanted():
		err = option.Errorf("content", "is required")
	}
	return errors.Join(err, b.Part.check(), b.Anchors.check())
}

// Custom is a resource of a plugin's kind.
type Custom struct {
	Common
	Part
	// Name is the kind: the program is ensure-kind-NAME.
	Name string
	// Values are the plugin's own options.
	Values map[string]any
}

func (c *Custom) Kind() string { return c.Name }

func (c *Custom) Options() option.Set {
	return c.Common.options("The file. A symlink is followed.",
		option.Set{{Name: "options", Field: &c.Values, Doc: "The plugin's own options."}}, c.Part.options())
}

// nestOptions lets a plugin's options stand beside the common ones.
func (c *Custom) nestOptions(values map[string]any) map[string]any {
	if _, nested := values["options"]; nested {
		return values
	}
	common := c.Options().Take(values)
	common["options"] = values
	return common
}

var pluginName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

func (c *Custom) check() error {
	if lower := strings.ToLower(c.Name); lower != c.Name && slices.Contains(Names(), lower) {
		return option.Errorf("kind", "%q is unknown; did you mean %q?", c.Name, lower)
	}
	if !pluginName.MatchString(c.Name) || slices.Contains(Names(), c.Name) {
		return option.Errorf("kind", "%q cannot name a plugin: use lower-case letters, digits, - and _, and no built-in kind", c.Name)
	}
	return c.Part.check()
}
