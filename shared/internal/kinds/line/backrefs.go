package line

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/pyregexp"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A rewriter is a line with backrefs. It only changes lines that match.
type rewriter struct {
	editor
	pattern  text.Pattern
	template pyregexp.Template
}

func newRewriter(e editor) (r rewriter, err error) {
	r.editor = e
	r.pattern, err = text.Compile(e.Regexp, e.IgnoreCase)
	if err == nil {
		r.template, err = r.pattern.Template(e.text)
	}
	return r, err
}

// rewrites returns the matches that must change, and the text of each.
func (r rewriter) rewrites(f *part.File) (s search, chosen []*text.Line, wanted map[*text.Line]string, err error) {
	s, err = r.search(f)
	if err != nil {
		return s, nil, nil, err
	}
	matches := s.others
	s.others, wanted = nil, map[*text.Line]string{}
	for _, line := range matches {
		groups, err := r.pattern.GroupsIn(line.Text)
		if err != nil {
			return s, nil, nil, err
		}
		wanted[line] = r.template.Expand(groups)
		if wanted[line] == line.Text {
			s.exact = append(s.exact, line)
		} else {
			s.others = append(s.others, line)
		}
	}
	chosen, err = r.choose(s)
	return s, chosen, wanted, err
}

func (r rewriter) Put(f *part.File) (edit part.Edit, err error) {
	s, chosen, wanted, err := r.rewrites(f)
	if err != nil {
		return edit, err
	}
	edit = part.Edit{Matches: len(wanted), Changed: len(chosen) > 0}
	if !edit.Changed {
		edit.Warning = r.alsoMatches(s)
		return edit, nil
	}
	s.note(&edit, "replaced", chosen)
	var pairs []string
	for _, line := range chosen {
		pairs = append(pairs, line.Text, wanted[line])
		s.doc.Replace(line, wanted[line])
	}
	edit.Original = []byte(strings.Join(pairs, "\n"))
	return edit, nil
}

func (r rewriter) Check(f *part.File) (string, error) {
	_, chosen, _, err := r.rewrites(f)
	if len(chosen) > 0 {
		return part.Missing, err
	}
	return "", err
}

// Revert reads original as pairs of an old line and what it became, since a
// rewritten line may no longer match.
func (r rewriter) Revert(f *part.File, original []byte, _ string) error {
	s, err := r.search(f)
	if err != nil || original == nil {
		return err
	}
	pairs := strings.Split(string(original), "\n")
	olds := map[*text.Line]string{}
	for pair := range slices.Chunk(pairs, 2) {
		rewritten := s.doc.FindText(pair[len(pair)-1])
		at := slices.IndexFunc(rewritten, func(line *text.Line) bool {
			_, isTaken := olds[line]
			return !isTaken && s.area.Contains(line)
		})
		switch {
		case at >= 0:
			olds[rewritten[at]] = pair[0]
		case len(pairs) == 2 && len(s.others) == 1:
			olds[s.others[0]] = pair[0]
		default:
			return errors.New("the rewritten line is gone")
		}
	}
	for line, old := range olds {
		s.doc.Replace(line, old)
	}
	return nil
}

// A shape is a template without its text: the lengths of its literals, and its
// groups. With it the literals can be cut from a line that holds.
type shape struct {
	Lengths []int `json:"lengths"`
	Groups  []int `json:"groups"`
}

func (r rewriter) Claim(f *part.File) state.Claim {
	outline := shape{Groups: r.template.Groups}
	for _, literal := range r.template.Literals {
		outline.Lengths = append(outline.Lengths, len(literal))
	}
	encoded, _ := json.Marshal(outline)
	claim := r.editor.Claim(f)
	claim.Options["backrefs"], claim.Digest = string(encoded), templateDigest(r.template)
	return claim
}

func templateDigest(t pyregexp.Template) string {
	return digest.Of(fmt.Sprintf("%q%d", t.Literals, t.Groups))
}

func recallRewriter(l *kind.Line, encodedShape, recordedDigest string, f *part.File) (part.Editor, error) {
	var outline shape
	if err := json.Unmarshal([]byte(encodedShape), &outline); err != nil || len(outline.Lengths) != len(outline.Groups)+1 {
		return nil, errors.New("the recorded backrefs are damaged")
	}
	l.Backrefs = true
	r, err := newRewriter(newEditor(l))
	if err != nil {
		return nil, err
	}
	s, err := r.search(f)
	if err != nil || len(s.others) == 0 {
		return r, err // with no match, any template holds
	}
	for _, line := range text.Texts(s.others) {
		groups, err := r.pattern.GroupsIn(line)
		if err != nil {
			return nil, err
		}
		r.template = outline.cut(line, groups)
		if digest.Matches(recordedDigest, templateDigest(r.template)) {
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
