package action

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Record is what is known of one service or command. It holds no command line.
type Record struct {
	Kind   string  `json:"kind"`
	Name   string  `json:"name"`
	Claims []Claim `json:"claims,omitempty"`
	// Seen holds keyed digests of the inputs as it last saw them. An empty one is
	// an input that it is known not to have seen.
	Seen map[string]string `json:"seen,omitempty"`
	// Notes are the kind's own.
	Notes map[string]string `json:"notes,omitempty"`
	// Origin holds the values that wants had before an instance claimed them.
	Origin map[string]string `json:"origin,omitempty"`
}

// A Claim is what one manager, or one of its instances, asks for.
type Claim struct {
	Manager string            `json:"manager"`
	Token   string            `json:"token,omitempty"`
	Wants   map[string]string `json:"wants,omitempty"`
	// Watch gives each watched path the effect that its change calls for.
	Watch map[string]string `json:"watch,omitempty"`
	// Whole says that the claim leaves no room for another.
	Whole bool `json:"whole,omitempty"`
}

// Label is what stands for the record where a file has its path.
func (r *Record) Label() string { return r.Kind + ":" + r.Name }

// Saw reports whether an input had this digest when it was last seen.
func (r *Record) Saw(input, sum string) bool { return digest.Matches(r.Seen[input], sum) }

// See records an input's digest, with a key, since a receipt may carry it.
func (r *Record) See(input, sum string) {
	if !r.Saw(input, sum) {
		Set(&r.Seen, input, digest.Seal(rand.Text()[:16], sum))
	}
}

// Set stores a value in a map that may be nil.
func Set(m *map[string]string, key, value string) {
	if *m == nil {
		*m = map[string]string{}
	}
	(*m)[key] = value
}

func (c Claim) sameHolder(other Claim) bool {
	return c.Manager == other.Manager && c.Token == other.Token
}

// Add records a claim. The tasks of one manager add up, while an instance says
// all that it wants each time. Another manager's contrary wish is a conflict.
func (r *Record) Add(next Claim, takeover bool) error {
	next.Wants, next.Watch = maps.Clone(next.Wants), maps.Clone(next.Watch)
	var claims []Claim
	for _, c := range r.Claims {
		contrary := c.contrary(next)
		if c.Manager != next.Manager && (next.Whole || contrary != nil) && !takeover {
			return c.conflict(contrary)
		}
		switch {
		case next.Token != "" && c.Token == next.Token:
		case next.Whole && (c.Manager != next.Manager || c.Token == ""):
		case c.sameHolder(next):
			next.Wants, next.Watch = merged(c.Wants, next.Wants), merged(c.Watch, next.Watch)
		default:
			for _, name := range contrary {
				delete(c.Wants, name)
			}
			claims = append(claims, c)
		}
	}
	at := slices.IndexFunc(r.Claims, next.sameHolder)
	if at < 0 || at > len(claims) {
		at = len(claims)
	}
	r.Claims = slices.Insert(claims, at, next)
	return nil
}

func (c Claim) contrary(other Claim) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(c.Wants)) {
		if value, wanted := other.Wants[name]; wanted && value != c.Wants[name] {
			names = append(names, name)
		}
	}
	return names
}

func (c Claim) conflict(contrary []string) error {
	wish := "claims it"
	if !c.Whole && contrary != nil {
		wish = fmt.Sprintf("wants %s to be %s", contrary[0], c.Wants[contrary[0]])
	}
	return fmt.Errorf("%w: %s %s; %w", state.ErrConflict, c.Manager, wish, option.Advice("{set takeover} to take it over"))
}

func merged(earlier, later map[string]string) (both map[string]string) {
	for _, m := range []map[string]string{earlier, later} {
		for key, value := range m {
			Set(&both, key, value)
		}
	}
	return both
}

// Drop removes the claim of the same holder, and reports whether there was one.
// A record that loses its last claim is emptied.
func (r *Record) Drop(c Claim) bool {
	if !slices.ContainsFunc(r.Claims, c.sameHolder) {
		return false
	}
	r.Claims = slices.DeleteFunc(slices.Clone(r.Claims), c.sameHolder)
	if len(r.Claims) == 0 {
		*r = Record{Kind: r.Kind, Name: r.Name}
	}
	return true
}

// Wanted reports whether any claim has a wish of this name.
func (r *Record) Wanted(name string) bool {
	return slices.ContainsFunc(r.Claims, func(c Claim) bool { return c.Wants[name] != "" })
}
