package line

import (
	"cmp"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func (e editor) Claim() state.Claim {
	claim := state.Claim{Kind: e.Kind(), Key: e.claimKey(), Digest: digest.Of(e.Line.Line), Options: map[string]string{}}
	if e.RegionStart != "" || e.RegionEnd != "" {
		claim.Scope = e.RegionStart + " .. " + e.RegionEnd
	}
	for name, field := range recorded(e.Line) {
		claim.Options[name] = *field
	}
	if e.IgnoreCase {
		claim.Options["ignore_case"] = "true"
	}
	maps.DeleteFunc(claim.Options, func(_, value string) bool { return value == "" })
	return claim
}

// recorded binds the text options that decide whether a line holds.
func recorded(spec *kind.Line) map[string]*string {
	return map[string]*string{
		"key": &spec.Key, "regexp": &spec.Regexp, "match": &spec.Match, "on_multiple": &spec.OnMultiple,
		"region_start": &spec.RegionStart, "region_end": &spec.RegionEnd,
	}
}

// claimKey names a line that has no key by its digest, and hides a key that
// was cut from a secret.
func (e editor) claimKey() string {
	key, _ := e.selectingKey()
	switch {
	case e.Key != "" || e.Regexp != "":
		return cmp.Or(e.Key, e.Regexp)
	case key == "" || e.guessesKey():
		return digest.Hide(e.Line.Line)
	case e.Sensitive || !utf8.ValidString(key):
		return digest.Hide(key)
	}
	return key
}

// ofClaim returns an editor with a claim's options, and no line.
func ofClaim(claim state.Claim) editor {
	e := editor{Line: &kind.Line{IgnoreCase: claim.Options["ignore_case"] != ""}, quiet: true}
	for name, field := range recorded(e.Line) {
		*field = claim.Options[name]
	}
	return e
}

// Contends reports whether e is about the same line as a claim that names it in
// another way, such as by a pattern. The claim's text is unknown, so its key
// stands in for it.
func (e editor) Contends(claim state.Claim) bool {
	mine, theirs := e.Claim(), ofClaim(claim)
	if claim.Kind != mine.Kind || claim.Scope != mine.Scope || claim.Digest == mine.Digest {
		return false
	}
	if theirs.Regexp == "" && !digest.Hidden(claim.Key) {
		theirs.Key = claim.Key
	}
	if !e.Wanted() { // a removal by text alone is about that text only
		return (e.Key != "" || e.Regexp != "") && (e.selectsKey(theirs.Key) || theirs.selectsKey(e.Key))
	}
	return e.selectsKey(theirs.Key) || theirs.selects(e.Line.Line) || digest.SameName(claim.Key, firstWord(e.Line.Line))
}

func (e editor) selectsKey(key string) bool {
	return key != "" && (e.selects(key+" ") || e.selects(key+"="))
}

func (e editor) selects(line string) bool {
	e.RegionStart, e.RegionEnd = "", ""
	s, err := e.search([]byte(line))
	return err == nil && len(s.others) > 0
}

// Recall rebuilds the editor of a claim, taking the line's text from content.
// It returns nil if the line is not there.
func Recall(claim state.Claim, content []byte) (part.Editor, error) {
	e := ofClaim(claim)
	if shape := claim.Options["backrefs"]; shape != "" {
		return recallRewriter(e, shape, claim.Digest, content)
	}
	doc, err := text.Parse(content)
	if err != nil {
		return nil, err
	}
	// A first word spares hashing the lines that lack it.
	hint := claim.Key
	if e.Key != "" || e.Regexp != "" || digest.Hidden(hint) {
		hint = ""
	}
	for _, line := range doc.Lines {
		if strings.Contains(line.Text, hint) && digest.Matches(claim.Digest, digest.Of(line.Text)) {
			e.Line.Line = line.Text
			return e, nil
		}
	}
	return nil, nil
}
