package line

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/pyregexp"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A rewriter is a line with backrefs. It only changes lines that match.
type rewriter struct {
	editor
	pattern  *pyregexp.Regexp
	template pyregexp.Template
}

func newRewriter(e editor) (r rewriter, err error) {
	r.editor = e
	if r.pattern, err = pyregexp.Compile(e.Regexp, e.IgnoreCase); err == nil {
		r.template, err = r.pattern.Template(e.Line.Line)
	}
	return r, err
}

func (r rewriter) Put(content []byte) (part.Edit, error) {
	s, err := r.search(content)
	if err != nil {
		return part.Edit{}, err
	}
	edit := part.Edit{Content: content, Matches: len(s.others)}
	matches, wanted := s.others, map[int]string{}
	s.others = nil
	for _, i := range matches {
		groups, err := r.pattern.Groups(s.doc.Lines[i].Text)
		if groups == nil {
			return edit, err
		}
		if wanted[i] = r.template.Expand(groups); wanted[i] == s.doc.Lines[i].Text {
			s.exact = append(s.exact, i)
		} else {
			s.others = append(s.others, i)
		}
	}
	doomed, err := r.choose(s, &edit)
	if doomed == nil {
		return edit, err
	}
	r.noteReplaced(&edit, "replaced", s.doc, doomed)
	var pairs []string
	for _, i := range doomed {
		pairs = append(pairs, s.doc.Lines[i].Text, wanted[i])
		s.doc.Lines[i].Text = wanted[i]
	}
	edit.Content, edit.Original = s.doc.Bytes(), []byte(strings.Join(pairs, "\n"))
	return edit, nil
}

// Undo reads original as pairs of an old line and what it became, since a
// rewritten line may no longer match.
func (r rewriter) Undo(content, original []byte) ([]byte, error) {
	s, err := r.search(content)
	if err != nil || original == nil {
		return content, err
	}
	pairs := strings.Split(string(original), "\n")
	for pair := range slices.Chunk(pairs, 2) {
		switch at := slices.Index(s.doc.Texts(s.from, s.to), pair[len(pair)-1]); {
		case at >= 0:
			s.doc.Lines[s.from+at].Text = pair[0]
		case len(pairs) == 2 && len(s.others) == 1:
			s.doc.Lines[s.others[0]].Text = pair[0]
		default:
			return nil, errors.New("the rewritten line is gone")
		}
	}
	return s.doc.Bytes(), nil
}

// A shape is a template without its text: the lengths of its literals, and its
// groups. With it the literals can be cut from a line that holds.
type shape struct {
	Lengths []int `json:"lengths"`
	Groups  []int `json:"groups"`
}

func (r rewriter) Claim() state.Claim {
	outline := shape{Groups: r.template.Groups}
	for _, literal := range r.template.Literals {
		outline.Lengths = append(outline.Lengths, len(literal))
	}
	encoded, _ := json.Marshal(outline)
	claim := r.editor.Claim()
	claim.Options["backrefs"], claim.Digest = string(encoded), templateDigest(r.template)
	return claim
}

func templateDigest(t pyregexp.Template) string {
	return digest.Of(fmt.Sprintf("%q%d", t.Literals, t.Groups))
}

func recallRewriter(e editor, encodedShape, recordedDigest string, content []byte) (part.Editor, error) {
	var outline shape
	if err := json.Unmarshal([]byte(encodedShape), &outline); err != nil || len(outline.Lengths) != len(outline.Groups)+1 {
		return nil, errors.New("the recorded backrefs are damaged")
	}
	e.Backrefs = true
	r, err := newRewriter(e)
	if err != nil {
		return nil, err
	}
	s, err := r.search(content)
	if err != nil || len(s.others) == 0 {
		return r, err // with no match, any template holds
	}
	for _, line := range texts(s.doc, s.others) {
		groups, err := r.pattern.Groups(line)
		if err != nil {
			return nil, err
		}
		if r.template = outline.cut(line, groups); digest.Matches(recordedDigest, templateDigest(r.template)) {
			return r, nil
		}
	}
	return nil, nil
}

// cut returns the template that would have given line, if one of this shape does.
func (s shape) cut(line string, groups []string) pyregexp.Template {
	t := pyregexp.Template{Groups: s.Groups}
	for i, length := range s.Lengths {
		if length < 0 || length > len(line) {
			break
		}
		t.Literals, line = append(t.Literals, line[:length]), line[length:]
		if i < len(s.Groups) && uint(s.Groups[i]) < uint(len(groups)) {
			line = strings.TrimPrefix(line, groups[s.Groups[i]])
		}
	}
	return t
}
