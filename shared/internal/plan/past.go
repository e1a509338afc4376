package plan

import (
	"errors"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Past is what the history knows.
type Past struct {
	// Sides says how writes have left each path, newest first.
	Sides map[string][]history.Side
	// Text returns the text that has a digest, or nil.
	Text func(digest string) *view.Content
	// Validate is the command for the files that were written under one.
	Validate string
}

// remembering returns a past that reads and parses each text once, however many claims ask for it.
func (past Past) remembering() Past {
	read, texts := past.Text, map[string]*view.Content{}
	past.Text = func(digest string) *view.Content {
		if _, known := texts[digest]; !known {
			texts[digest] = read(digest)
		}
		return texts[digest]
	}
	return past
}

var errNoText = errors.New("its text was not kept")

// wasValidated reports whether a file ends with bytes that it has been given under validate.
func (t *target) wasValidated(past Past) bool {
	sum := t.After.Content.KnownDigest()
	isWholeClaim := func(c state.Claim) bool { return claim.IsWhole(c) && claim.IsValidated(c) && c.Digest == sum }
	wasGiven := func(side history.Side) bool { return side.Validated && side.Digest == sum }
	return slices.ContainsFunc(t.claims, isWholeClaim) || slices.ContainsFunc(past.Sides[t.Path], wasGiven)
}

// needValidator keeps a file that was written under validate from getting bytes
// that no validator has seen. A stored command is never run.
func (t *target) needValidator(past Past, isKnownGood bool) error {
	switch {
	case !t.Rewritten() || t.After.Type != fsys.File || !slices.ContainsFunc(t.recordedClaims(), claim.IsValidated):
	case past.Validate != "":
		t.writeWith(kind.Write{Validate: past.Validate})
	case !isKnownGood:
		return option.Advice("it was written under validate, and no validator has seen it as it would now become; {set validate} to check it")
	}
	return nil
}

func (t *target) recordedClaims() []state.Claim {
	if t.recorded == nil {
		return nil
	}
	return t.recorded.Claims
}
