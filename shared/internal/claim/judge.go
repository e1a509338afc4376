package claim

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/block"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/line"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// ErrNoDigest is the verdict on a claim that someone wrote without its digest.
var ErrNoDigest = errors.New("the claim has no digest")

var errNoPlugins = errors.New("this program runs no plugins")

// A Judge knows every kind. It is not for concurrent use.
type Judge struct {
	ctx      context.Context
	plugins  kind.Plugins
	accounts account.Directory
}

// NewJudge returns a judge for one operation. Plugins may be nil.
func NewJudge(ctx context.Context, plugins kind.Plugins) *Judge {
	return &Judge{ctx: ctx, plugins: plugins}
}

// Editor returns the editor and the common options of a spec that owns a part
// of a file, or nil for any other. A quiet editor quotes no text.
func (j *Judge) Editor(spec kind.Spec, quiet, needsValue bool) (part.Editor, *kind.Part, error) {
	switch spec := spec.(type) {
	case *kind.Line:
		editor, err := line.New(spec, quiet)
		return editor, &spec.Part, err
	case *kind.Block:
		return block.New(spec), &spec.Part, nil
	case *kind.Custom:
		plugin, err := j.plugin(spec.Name)
		if err != nil {
			return nil, nil, err
		}
		setting, err := plugin.Locate(spec.Values, !needsValue)
		return part.Setting{Kind: spec.Name, Store: plugin, Setting: setting}, &spec.Part, err
	}
	return nil, nil, nil
}

// LacksPlugin says why the plugin of a claim cannot be asked: it is missing, or
// has failed. It returns nil if it can be, or the claim needs none.
func (j *Judge) LacksPlugin(c state.Claim) error {
	switch {
	case slices.Contains(kind.Names(), c.Kind):
		return nil
	case j.plugins == nil:
		return errNoPlugins
	}
	_, err := j.plugins.Editor(j.ctx, c.Kind)
	return err
}

func (j *Judge) plugin(name string) (editor kind.Editor, err error) {
	why := errNoPlugins.Error()
	if j.plugins != nil {
		if editor, err = j.plugins.Editor(j.ctx, name); !errors.Is(err, fs.ErrNotExist) {
			return editor, err
		}
		why = err.Error()
	}
	if near := option.Suggest(name, kind.Names()); near != "" && len(name) > 3 {
		return nil, fmt.Errorf("unknown kind %q; did you mean %q? (%s)", name, near, why)
	}
	return nil, fmt.Errorf("unknown kind %q: it is none of %s, and %s", name, strings.Join(kind.Names(), ", "), why)
}

// Recall rebuilds the editor of a part's claim, or returns nil if content does
// not have the claimed text.
func (j *Judge) Recall(c state.Claim, content []byte) (part.Editor, error) {
	switch c.Kind {
	case "line":
		return line.Recall(c, content)
	case "block":
		return block.Recall(c, content)
	}
	plugin, err := j.plugin(c.Kind)
	if err != nil {
		return nil, err
	}
	return part.RecallSetting(plugin, c, content)
}

// Content says why a claim's type and content do not hold in s, or "" if they
// do. An error means that it cannot tell.
func (j *Judge) Content(c state.Claim, s view.Snapshot) (reason string, err error) {
	switch wanted := TypeOf(c); {
	case !s.Exists():
		return "deleted", nil
	case wanted != fsys.Missing && wanted != s.Type:
		return fmt.Sprintf("is %s, not %s", s.Type.Noun(), wanted.Noun()), nil
	case wanted == fsys.Missing || wanted == fsys.Dir:
		return "", nil
	case c.Digest == "":
		return "", ErrNoDigest
	case IsPart(c):
		return j.part(c, s.Content)
	}
	switch sum, err := s.Content.Digest(); {
	case err != nil || digest.Matches(c.Digest, sum):
		return "", err
	case s.Type == fsys.Link:
		return "target changed", nil
	}
	return "content changed", nil
}

func (j *Judge) part(c state.Claim, content *view.Content) (string, error) {
	data, err := content.Bytes()
	if err != nil {
		return "", err
	}
	var edit part.Edit
	editor, err := j.Recall(c, data)
	if editor != nil && err == nil {
		edit, err = editor.Put(data)
	}
	switch {
	case err != nil && (c.Kind == "line" || c.Kind == "block"):
		return fmt.Sprintf("%s no longer applies: %v", Describe(c), err), nil
	case err != nil:
		return "", err
	case editor == nil:
		return Describe(c) + " is missing or changed", nil
	case !bytes.Equal(edit.Content, data):
		return Describe(c) + " is there more than once", nil
	}
	return "", nil
}
