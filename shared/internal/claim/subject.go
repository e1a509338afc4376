package claim

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// SameSubject reports whether two claims on a path are about the same thing,
// whatever value they want for it.
func SameSubject(a, b state.Claim) bool {
	return a.Kind == b.Kind && a.Scope == b.Scope && (digest.SameName(a.Key, b.Key) || kindOf(a).NamedByText && sameText(a, b))
}

func sameText(a, b state.Claim) bool {
	return a.Digest != "" && (digest.Matches(a.Digest, b.Digest) || digest.Matches(b.Digest, a.Digest))
}

// Cancels reports whether one claim removes just what the other puts there. A
// line may be removed by its key, and then added.
func Cancels(a, b state.Claim) bool {
	return a.Absent != b.Absent && SameSubject(a, b) && (sameText(a, b) || !kindOf(a).NamedByText)
}

// Parents returns the subjects that hold a claim's, in a kind whose parts nest.
func Parents(c state.Claim) (parents []state.Claim) {
	if keysOf := kindOf(c).Parents; keysOf != nil && !c.Absent {
		for _, key := range keysOf(c) {
			parents = append(parents, state.Claim{Kind: c.Kind, Scope: c.Scope, Key: key})
		}
	}
	return parents
}

// An Index finds values by their claim's subject, in constant time. It cannot
// match the keyed claims of a receipt.
type Index[T any] map[subject][]T

type subject struct{ kind, scope, name string }

func subjects(c state.Claim) []subject {
	name := c.Key
	if name != "" && !digest.Hidden(name) {
		name = digest.Hide(name)
	}
	all := []subject{{c.Kind, c.Scope, name}}
	if kindOf(c).NamedByText && c.Digest != "" {
		all = append(all, subject{c.Kind, c.Scope, c.Digest})
	}
	return all
}

// Add files a value under a claim.
func (x Index[T]) Add(c state.Claim, value T) {
	for _, s := range subjects(c) {
		x[s] = append(x[s], value)
	}
}

// Find returns the values whose claim has the same subject, some of them twice.
func (x Index[T]) Find(c state.Claim) (values []T) {
	for _, s := range subjects(c) {
		values = append(values, x[s]...)
	}
	return values
}
