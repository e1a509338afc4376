package setting

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/structured"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// originalMark starts a saved original, whose text may be empty.
const originalMark = "="

type editor struct {
	format structured.Format
	key    structured.Key
	value  any
}

func digestOf(value any) string { return digest.Of(structured.Canonical(value)) }

func (e editor) Claim(*part.File) state.Claim {
	options := map[string]string{"format": e.format.Name, "names": e.key.String()}
	if e.format.Dialect != "" {
		options["dialect"] = e.format.Dialect
	}
	return state.Claim{Key: e.format.Identify(e.key).String(), Digest: digestOf(e.value), Options: options}
}

func recall(claim state.Claim, f *part.File) (part.Editor, error) {
	key, err := structured.SplitKey(claim.Options["names"])
	if err != nil {
		return nil, fmt.Errorf("the claim's key %w", err)
	}
	e := editor{format: structured.Format{Name: claim.Options["format"], Dialect: claim.Options["dialect"]}, key: key}
	if claim.Absent {
		return e, nil
	}
	values, err := e.get(f)
	at := slices.IndexFunc(values, func(value any) bool { return digest.Matches(claim.Digest, digestOf(value)) })
	if at < 0 {
		return nil, err
	}
	e.value = values[at]
	return e, nil
}

// Overlaps reports whether a claim's key lies within e's, or the reverse.
func (e editor) Overlaps(claim state.Claim) bool {
	own := e.format.Identify(e.key).String()
	return strings.HasPrefix(claim.Key, own+".") || strings.HasPrefix(own, claim.Key+".")
}

// reading names the way in which e parses a file.
func (e editor) reading() string { return e.format.Name + " " + e.format.Dialect }

func (e editor) document(f *part.File) (*structured.Document, error) {
	return part.Read(f, e.reading(), func(data []byte) (*structured.Document, error) { return structured.Parse(e.format, data) })
}

func (e editor) get(f *part.File) ([]any, error) {
	doc, err := e.document(f)
	if err != nil {
		return nil, err
	}
	return doc.Get(e.key)
}

// Current returns the value as JSON.
func (e editor) Current(f *part.File) ([]byte, error) {
	values, err := e.get(f)
	if values == nil {
		return nil, err
	}
	if e.isAmong(values) {
		return json.Marshal(e.value)
	}
	return json.Marshal(values[0])
}

func (e editor) isAmong(values []any) bool {
	wanted := structured.Canonical(e.value)
	return slices.ContainsFunc(values, func(value any) bool { return structured.Canonical(value) == wanted })
}

func (e editor) Check(f *part.File) (string, error) {
	if values, err := e.get(f); !e.isAmong(values) {
		return part.Missing, err
	}
	return "", nil
}

func (e editor) Put(f *part.File) (part.Edit, error) {
	doc, err := e.document(f)
	if err != nil {
		return part.Edit{}, err
	}
	old, _ := doc.Get(e.key) // Set reports the same faults.
	change, err := doc.Set(e.key, e.value)
	if err != nil || !change.Added && !change.Replaced {
		return part.Edit{}, err
	}
	f.Edited(e.reading())
	if change.Added {
		made, err := json.Marshal(e.sharedBase(change.Base, f))
		return part.Edit{Changed: true, Detail: "added", Made: string(made)}, err
	}
	edit := part.Edit{Changed: true, Detail: "replaced", Original: []byte(originalMark + change.Previous)}
	switch {
	case change.DropsComments:
		edit.Warning = fmt.Errorf("the comments within the old value of %s go with it", e.key)
	case e.format.Name == structured.INI:
	case isQuotedFormOf(old[0], e.value):
		edit.Warning = fmt.Errorf("%s was text, and becomes %s; if its reader expects text, put the value in double quotes", e.key, typeOf(e.value))
	case isQuotedFormOf(e.value, old[0]):
		edit.Warning = fmt.Errorf("%s was %s, and becomes text; if its reader expects that type, give the value without quotes", e.key, typeOf(old[0]))
	}
	return edit, nil
}

// isQuotedFormOf reports whether text spells a value of other's type, which is
// a number or a boolean.
func isQuotedFormOf(text, other any) bool {
	spelled, _ := text.(string)
	value, _ := structured.DecodeJSON(spelled)
	return typeOf(other) != "" && typeOf(value) == typeOf(other)
}

func typeOf(value any) string {
	switch value.(type) {
	case json.Number:
		return "a number"
	case bool:
		return "a boolean"
	}
	return ""
}

// sharedBase lets an added key answer for the parents that were made for other
// settings, so that whichever is reverted last takes them away.
func (e editor) sharedBase(base structured.Base, f *part.File) structured.Base {
	own := e.format.Identify(e.key)
	for _, name := range slices.Sorted(maps.Keys(f.Made)) {
		var other structured.Base
		if key, err := structured.SplitKey(name); err == nil && json.Unmarshal([]byte(f.Made[name]), &other) == nil {
			base = base.Shared(own, key, other)
		}
	}
	return base
}

func (e editor) Removes(f *part.File) (bool, error) {
	values, err := e.get(f)
	return values != nil, err
}

func (e editor) Remove(f *part.File) (part.Edit, error) {
	doc, err := e.document(f)
	if err != nil {
		return part.Edit{}, err
	}
	if removed, err := doc.Remove(e.key); !removed {
		return part.Edit{}, err
	}
	f.Edited(e.reading())
	return part.Edit{Changed: true, Detail: "removed"}, nil
}

func (e editor) Revert(f *part.File, original []byte, made string) error {
	doc, err := e.document(f)
	if err != nil {
		return err
	}
	var base structured.Base
	switch previous, isMarked := bytes.CutPrefix(original, []byte(originalMark)); {
	case isMarked:
		err = doc.Restore(e.key, string(previous))
	case original != nil:
		err = errors.New("the saved original is damaged")
	case json.Unmarshal([]byte(made), &base) == nil:
		err = doc.Retract(e.key, base)
	default:
		_, err = doc.Remove(e.key)
	}
	f.Edited(e.reading())
	return err
}
