// Package diff shows the change of one path.
package diff

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// maxSize bounds each side of a text diff.
const maxSize = 1 << 20

// Of returns a unified diff, with a line in words for what is not text. For a
// sensitive file it shows no text.
func Of(n *view.Node, sensitive bool) (string, error) {
	from, to := n.Path, n.Path
	if !n.Before.Exists() {
		from = "/dev/null"
	} else if !n.After.Exists() {
		to = "/dev/null"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", from, to)
	for _, change := range Attrs(n.Before, n.After) {
		out.WriteString(change + "\n")
	}
	if !n.Rewritten() {
		return out.String(), nil
	}
	body, err := content(n.Before, n.After, sensitive)
	return out.String() + body, err
}

// Summary says in a few words how a path changes.
func Summary(before, after view.Snapshot) string {
	var words []string
	switch {
	case !before.Exists():
		words = []string{"created"}
	case !after.Exists():
		words = []string{"removed"}
	case before.Type != after.Type:
		return "replaced " + before.Type.Noun()
	case before.Content == after.Content:
	case after.Type == fsys.Link:
		words = []string{"target replaced"}
	default:
		words = []string{"content replaced"}
	}
	return strings.Join(append(words, Attrs(before, after)...), ", ")
}

// Attrs says which attributes of a path that stays differ.
func Attrs(before, after view.Snapshot) (changes []string) {
	for _, attr := range claim.Attrs {
		if old, next := attr.Format(before.Attrs), attr.Format(after.Attrs); old != next && before.Exists() && after.Exists() {
			changes = append(changes, fmt.Sprintf("%s %s -> %s", attr, old, next))
		}
	}
	return changes
}

func content(before, after view.Snapshot, sensitive bool) (string, error) {
	var sides [2]string
	for i, s := range []view.Snapshot{before, after} {
		switch {
		case !s.Exists():
		case s.Type == fsys.Link:
			sides[i] = "symlink to " + printable(s.Content.String()) + "\n"
		case s.Type != fsys.File:
			return fmt.Sprintf("(%s)\n", s.Type.Noun()), nil
		case sensitive:
			return "(sensitive content is hidden)\n", nil
		case s.Content.Size > maxSize:
			return "(the content is too large to show)\n", nil
		default:
			data, err := s.Content.Bytes()
			if err != nil || bytes.IndexByte(data, 0) >= 0 {
				return "(binary content)\n", err
			}
			sides[i] = printable(string(data))
		}
	}
	hunks, err := udiff.ToUnified("", "", sides[0], udiff.Lines(sides[0], sides[1]), udiff.DefaultContextLines)
	return strings.TrimPrefix(hunks, "--- \n+++ \n"), err
}

// printable escapes bytes that are not UTF-8, and controls that would steer a terminal.
func printable(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		isLayout := r == '\n' || r == '\t' || strings.HasPrefix(text, "\r\n")
		if r == utf8.RuneError && size == 1 || unicode.IsControl(r) && !isLayout {
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&out, `\x%02x`, b)
			}
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}
