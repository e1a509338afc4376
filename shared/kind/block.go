package kind

import (
	"cmp"
	"errors"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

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
	return PartOptions(&b.Common, &b.Part, option.Set{
		{Name: "name", Field: &b.Name, Doc: "Tells this block from others in the file. Required unless `marker` does without it."},
		{Name: "content", Aliases: []string{"block"}, Field: &b.Content, Doc: "The text between the markers. It takes the file's line ends."},
		{Name: "marker", Field: &b.Marker,
			Doc: "The marker line, in which `{mark}` becomes `BEGIN` or `END`. The default is `# {mark} ensure {name}`."},
	}, anchorOptions(&b.Anchors))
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
	return errors.Join(err, checkPart(&b.Common, &b.Part), checkAnchors(&b.Anchors))
}
