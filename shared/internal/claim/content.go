package claim

import (
	"errors"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// ErrNoDigest is the verdict on a claim that someone wrote without its digest.
var ErrNoDigest = errors.New("the claim has no digest")

const isBack = "was removed, and is back"

// CheckContent says why a claim's type and content do not hold in s, or "" if
// they do. An error means that it cannot tell.
func (k Kinds) CheckContent(c state.Claim, s view.Snapshot) (reason string, err error) {
	switch wanted := TypeOf(c); {
	case c.Absent && IsWhole(c) && s.Exists():
		return isBack, nil
	case c.Absent && s.Type == fsys.File:
		return k.checkPart(c, s.Content)
	case c.Absent:
		return "", nil
	case !s.Exists():
		return "deleted", nil
	case wanted != fsys.Missing && wanted != s.Type:
		return fmt.Sprintf("is %s, not %s", s.Type.Noun(), wanted.Noun()), nil
	case wanted == fsys.Missing || wanted == fsys.Dir || Option(c, CreateOnly) != "":
		return "", nil
	case c.Digest == "":
		return "", ErrNoDigest
	case IsPart(c):
		return k.checkPart(c, s.Content)
	}
	switch sum, err := s.Content.Digest(); {
	case err != nil || digest.Matches(c.Digest, sum):
		return "", err
	case s.Type == fsys.Link:
		return "target changed", nil
	}
	return "content changed", nil
}

// Holds reports whether a claim's content is known to hold in s.
func (k Kinds) Holds(c state.Claim, s view.Snapshot) bool {
	reason, err := k.CheckContent(c, s)
	return reason == "" && err == nil
}

func (k Kinds) checkPart(c state.Claim, content *view.Content) (string, error) {
	if _, err := content.Bytes(); err != nil {
		return "", err
	}
	reason, err := k.checkFile(c, content.File())
	switch {
	// A plugin's error may be its own failure, and says nothing of the file.
	case err != nil && kinds.Find(c.Kind) == nil:
		return "", err
	case err != nil:
		return fmt.Sprintf("%s no longer applies: %v", Describe(c), err), nil
	case reason == "":
		return "", nil
	}
	return Describe(c) + " " + reason, nil
}

func (k Kinds) checkFile(c state.Claim, f *part.File) (string, error) {
	editor, err := k.Recall(c, f)
	switch {
	case err != nil || editor == nil && c.Absent:
		return "", err
	case editor == nil:
		return part.Missing, nil
	case !c.Absent:
		return editor.Check(f)
	}
	if removes, err := editor.Removes(f); !removes {
		return "", err
	}
	return isBack, nil
}
