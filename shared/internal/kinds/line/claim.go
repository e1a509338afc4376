package line

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func (e editor) Claim(f *part.File) state.Claim {
	claim := state.Claim{Key: e.claimKey(), Scope: e.scope(f), Options: map[string]string{}}
	if e.text != "" {
		claim.Digest = digest.Of(e.text)
	}
	texts, switches := recorded(e.Line)
	for name, field := range texts {
		claim.Options[name] = *field
	}
	for name, field := range switches {
		if *field {
			claim.Options[name] = "true"
		}
	}
	maps.DeleteFunc(claim.Options, func(_, value string) bool { return value == "" })
	return claim
}

// recorded binds the options that decide whether a line holds.
func recorded(l *kind.Line) (texts map[string]*string, switches map[string]*bool) {
	return map[string]*string{
			"key": &l.Key, "regexp": &l.Regexp, "match": &l.Match, "on_multiple": &l.OnMultiple, "section": &l.Section,
			"region_start": &l.RegionStart, "region_end": &l.RegionEnd, "insert_after": &l.InsertAfter, "insert_before": &l.InsertBefore,
		}, map[string]*bool{
			"ignore_case": &l.IgnoreCase, "first_match": &l.FirstMatch,
		}
}

func (e editor) scope(f *part.File) string {
	place := e.place()
	if place.After == "" && place.Before == "" {
		return place.Name()
	}
	if doc, err := text.Of(f); err == nil {
		if area, err := place.In(doc); err == nil {
			return area.Name()
		}
	}
	return place.Name()
}

// claimKey names by its digest a line that has no key, or is nothing else, and
// hides a key that was cut from a secret.
func (e editor) claimKey() string {
	switch name := e.guess.name; {
	case e.Key != "" || e.Regexp != "":
		return cmp.Or(e.Key, e.Regexp)
	case name == "" || e.guess.repeats || e.State == kind.Absent:
		return digest.Hide(e.text)
	case e.Sensitive || e.keyMayBeSecret() || !utf8.ValidString(name):
		return digest.Hide(name)
	default:
		return name
	}
}

// keyMayBeSecret reports whether the guessed key is more than a name: all of the
// line, a row of fields such as .pgpass has, or base64 less its padding.
func (e editor) keyMayBeSecret() bool {
	const shortestToken = 16
	name := e.guess.name
	rest := strings.TrimPrefix(strings.Trim(e.text, text.Blank), name)
	isRow := strings.Count(firstWord(name), ":") >= 2
	isToken := rest == "==" || rest == "=" && len(name)%4 == 3 && len(name) >= shortestToken && name != strings.ToUpper(name)
	return name != "" && (rest == "" || isRow || isToken)
}

// Label implements part.Labeller. Nobody need have called a line secret for it to
// hold one, so in a private file, or with no white space, it shows only the start.
func (e editor) Label(private bool) string {
	line := strings.ToValidUTF8(strings.Trim(e.text, text.Blank), "?")
	words := strings.Fields(line)
	keyType := slices.IndexFunc(words, isSSHKeyType)
	switch {
	case !digest.Hidden(e.claimKey()):
		return ""
	case keyType >= 0 && keyType+1 < len(words):
		// A public key is known by its comment, or by its end.
		blob := words[keyType+1]
		line = strings.Join(slices.Concat([]string{words[keyType], "…" + blob[max(len(blob)-8, 0):]}, words[keyType+2:]), " ")
	case private || len(words) == 1 || e.keyMayBeSecret():
		return startOf([]rune(strings.TrimRight(line, "=")), private) + "…"
	}
	if runes := []rune(line); len(runes) > maxLabel {
		return string(runes[:maxLabel]) + "…"
	}
	return line
}

const maxLabel = 60

// startOf returns a line's first field or, if it has only one, a little of that.
func startOf(line []rune, private bool) string {
	end := slices.IndexFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == '=' })
	switch {
	case end >= 0:
		return string(line[:min(end+1, maxLabel)])
	case private:
		return string(line[:min(len(line)/4, 3)])
	}
	return string(line[:min(len(line)/2, 8)])
}

// ofClaim returns a spec with a claim's options, and no line. It quotes no text.
func ofClaim(claim state.Claim) *kind.Line {
	l := &kind.Line{}
	l.Sensitive = true
	if claim.Absent {
		l.State = kind.Absent
	}
	texts, switches := recorded(l)
	for name, field := range texts {
		*field = claim.Options[name]
	}
	for name, field := range switches {
		*field = claim.Options[name] != ""
	}
	return l
}

// Overlaps implements part.Overlapper, for a claim that names the line in
// another way, such as by a pattern. Its text is unknown, so its key stands in.
func (e editor) Overlaps(claim state.Claim) bool {
	other := ofClaim(claim)
	if other.Regexp == "" && !digest.Hidden(claim.Key) {
		other.Key = claim.Key
	}
	theirs := newEditor(other)
	if !e.Wanted() { // a removal by text alone is about that text only
		return (e.Key != "" || e.Regexp != "") && (e.selectsKey(theirs.Key) || theirs.selectsKey(e.Key))
	}
	return e.selectsKey(theirs.Key) || theirs.selects(e.text) || digest.SameName(claim.Key, keyOf(e.text).name)
}

func (e editor) selectsKey(key string) bool {
	return key != "" && (e.selects(key+" ") || e.selects(key+"="))
}

func (e editor) selects(line string) bool {
	if e.Regexp == "" {
		return e.hasKey(line)
	}
	pattern, err := text.Compile(e.Regexp, e.IgnoreCase)
	if err != nil {
		return false
	}
	matches, _ := pattern.Selects(line)
	return matches
}

func recall(claim state.Claim, f *part.File) (part.Editor, error) {
	l := ofClaim(claim)
	if shape := claim.Options["backrefs"]; shape != "" {
		return recallRewriter(l, shape, claim.Digest, f)
	}
	doc, err := text.Of(f)
	if err != nil {
		return nil, err
	}
	if line := findClaimed(doc, claim, l); line != nil {
		l.Line = line.Text
	} else if !claim.Absent || l.Key == "" && l.Regexp == "" {
		return nil, nil
	}
	return newEditor(l), nil
}

// findClaimed returns a line that has the claim's digest, or nil.
func findClaimed(doc *text.Doc, claim state.Claim, l *kind.Line) *text.Line {
	// Most claims are of the one line with a guessed key, which spares hashing the others.
	if l.Key == "" && l.Regexp == "" && !strings.ContainsAny(claim.Key, text.Blank) {
		if keyed := withKey(doc, claim.Key); len(keyed) == 1 && digest.Matches(claim.Digest, digest.Of(keyed[0].Text)) {
			return keyed[0]
		}
	}
	candidates, hint := doc.Lines, ""
	if !digest.Hidden(claim.Digest) {
		candidates = doc.Find("digest", digest.Of, claim.Digest)
	} else if l.Key == "" && l.Regexp == "" && !digest.Hidden(claim.Key) {
		hint = firstWord(claim.Key) // a keyed digest has no index, but this spares hashing most lines
	}
	for _, line := range candidates {
		if strings.Contains(line.Text, hint) && digest.Matches(claim.Digest, digest.Of(line.Text)) {
			return line
		}
	}
	return nil
}
