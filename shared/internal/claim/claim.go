// Package claim says whether a recorded claim holds. Drift and the planner both
// ask it, and it asks the code that would apply the claim, so the three cannot
// disagree.
package claim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// The names in Claim.Options that are the engine's and not a kind's. Those of a
// plugin's claim are all the plugin's own.
const (
	// Type is that of a tree's root or member, if it is no file.
	Type = "type"
	// NoFollow, CreateOnly and Recurse are set as in spec.Want.
	NoFollow   = "no_follow"
	CreateOnly = "create_only"
	Recurse    = "recurse"
	// Label is from a part.Labeller, and Made from a part.Edit.
	Label = "label"
	Made  = "made"
	// ReplacedType is the type of an original that had another than the claim.
	ReplacedType = "replaced_type"
)

// Validated is set on a claim, a plugin's too, that was written under validate.
const Validated = "ensure.validated"

// IsValidated reports whether a claim was written under validate.
func IsValidated(c state.Claim) bool { return c.Options[Validated] != "" }

// Option returns one of the engine's options of a claim.
func Option(c state.Claim, name string) string {
	if value := c.Options[name]; value != "" && kinds.Find(c.Kind) != nil {
		return value
	}
	return ""
}

// SetOption gives c an option, unless the value is empty.
func SetOption(c *state.Claim, name, value string) {
	if value == "" {
		return
	}
	options := map[string]string{name: value}
	for name, value := range c.Options {
		options[name] = cmp.Or(options[name], value)
	}
	c.Options = options
}

// kindOf returns what is known of a claim's kind without asking a plugin.
func kindOf(c state.Claim) *spec.Kind { return cmp.Or(kinds.Find(c.Kind), &anyPlugin) }

// TypeOf returns the type that a claim needs at its path, or Missing if any will do.
func TypeOf(c state.Claim) fsys.Type {
	if IsTree(c) {
		return fsys.Type(cmp.Or(c.Options[Type], state.TypeFile))
	}
	return kindOf(c).Type
}

// IsWhole reports whether a claim says all that its path holds.
func IsWhole(c state.Claim) bool { return kindOf(c).Owns == spec.TheWhole || IsTree(c) }

// IsPart reports whether a claim owns a part of a file.
func IsPart(c state.Claim) bool { return kindOf(c).Owns == spec.APart }

// IsAttributes reports whether a claim is about a mode and owners alone.
func IsAttributes(c state.Claim) bool { return kindOf(c).Owns == spec.Attributes }

// Follows reports whether a symlink at the claim's path leads to its subject.
func Follows(c state.Claim) bool {
	return TypeOf(c) != fsys.Link && RootOf(c) == "" && Option(c, NoFollow) == "" && (!c.Absent || IsPart(c))
}

// Differ reports whether two claims on a path want different values for one thing.
func Differ(a, b state.Claim) bool {
	if IsWhole(a) && IsWhole(b) {
		return TypeOf(a) != TypeOf(b) || a.Digest != b.Digest && Option(a, CreateOnly)+Option(b, CreateOnly) == ""
	}
	return a.Digest != b.Digest && SameSubject(a, b)
}

// ShownKey returns a claim's key as it may be printed: it tells nothing of a
// secret, and is never the whole of a line.
func ShownKey(c state.Claim) string {
	switch {
	case c.Sensitive && digest.Hidden(c.Key):
		return "(secret)"
	case kindOf(c).NamedByText && c.Options["key"]+c.Options["regexp"] == "" && c.Key != "" && digest.Matches(c.Digest, digest.Of(c.Key)):
		return digest.Hide(c.Key)
	}
	return c.Key
}

// Name returns what best tells a person which part of its path a claim is about.
func Name(c state.Claim) string { return cmp.Or(Option(c, Label), ShownKey(c)) }

// Describe names a claim within its path.
func Describe(c state.Claim) string {
	if c.Key == "" {
		return c.Kind
	}
	return fmt.Sprintf("%s %q", c.Kind, Name(c))
}

// On returns the claims that are recorded on a path.
func On(recorded *state.File, path string) []state.Claim {
	if entry := recorded.Get(path); entry != nil {
		return entry.Claims
	}
	return nil
}

// A Mention is how a finding of drift names the claim that gave it.
type Mention struct{ Manager, Kind, Key string }

// Mentions returns the claims' mentions.
func Mentions(claims []state.Claim) map[Mention]bool {
	mentions := map[Mention]bool{}
	for _, c := range claims {
		mentions[MentionOf(c)] = true
	}
	return mentions
}

// MentionOf returns a claim's mention.
func MentionOf(c state.Claim) Mention { return Mention{c.Manager, c.Kind, ShownKey(c)} }

// IsPresent reports whether a claim is about something that must be there.
func IsPresent(c state.Claim) bool { return !c.Absent }

// AnySensitive reports whether an entry, which may be nil, has a sensitive claim.
func AnySensitive(entry *state.Entry) bool {
	return entry != nil && slices.ContainsFunc(entry.Claims, func(c state.Claim) bool { return c.Sensitive })
}
