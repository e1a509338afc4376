package line

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// doubt returns a warning if putting the line may not do what was meant.
func (e editor) doubt(s search, chosen []*text.Line) error {
	switch {
	case len(chosen) > 0:
		return e.overwritesOnAGuess(s, chosen)
	case s.exact == nil:
		return e.addsBesideItsLike(s)
	}
	return e.alsoMatches(s)
}

func (e editor) overwritesOnAGuess(s search, chosen []*text.Line) error {
	foreign := slices.DeleteFunc(slices.Clone(chosen), func(line *text.Line) bool {
		return s.file.Wrote != nil && s.file.Wrote(digest.Of(line.Text))
	})
	if e.guess.name == "" || e.Match != "" || len(foreign) == 0 {
		return nil
	}
	return fmt.Errorf("this replaces %s, going by %s, which is a guess; %w", s.list(foreign), e.selector(s),
		option.Advice("{set match=key} if that is right, or {match=exact} to keep both lines"))
}

func (e editor) alsoMatches(s search) error {
	if s.others == nil || e.OnMultiple == "first" || e.OnMultiple == "last" {
		return nil
	}
	return fmt.Errorf("%s also matches %s", e.selector(s), s.list(s.others))
}

func (e editor) addsBesideItsLike(s search) error {
	// A key can seem to end, as at a no-break space pasted from a web page.
	for _, r := range e.Key + e.guess.name {
		if r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)) {
			return fmt.Errorf("%s holds the invisible character %U, so the line was added and replaced none", e.selector(s), r)
		}
	}
	same := slices.DeleteFunc(slices.Clone(s.beyond), func(line *text.Line) bool { return line.Text != e.text })
	if len(same) > 0 && s.area.IsGlobal() {
		return fmt.Errorf("%s is in a Match or Host block, so the line was added for every connection too; if it is meant for the block, %w",
			s.list(same), option.Advice("{set insert_after} to the block's first line"))
	}
	if e.guess.name == "" || e.guess.repeats || keyOf(firstWord(e.text)).repeats {
		return nil
	}
	alike := slices.DeleteFunc(text.InOrder(append(withKey(s.doc, e.guess.name), withKey(s.doc, firstWord(e.text))...)),
		func(line *text.Line) bool { return !s.area.Contains(line) || s.doc.IsContinued(line) })
	if len(alike) == 0 {
		return nil
	}
	return fmt.Errorf("the line was added beside %s, which may be the same setting; %w", s.list(alike),
		option.Advice("{set ignore_case} or {key} to replace that, or {match=exact} to keep both"))
}

func (e editor) leftInBlock(s search) error {
	if s.beyond == nil || !s.area.IsGlobal() {
		return nil
	}
	return fmt.Errorf("%s stays, since it is in a Match or Host block; %w", s.list(s.beyond),
		option.Advice("{set regexp} to remove it there too, or {region_end} to accept that"))
}
