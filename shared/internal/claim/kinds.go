package claim

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

var errNoPlugins = errors.New("this program runs no plugins")

// Kinds reaches the code of every kind: the registry's, and else a plugin's.
type Kinds struct {
	ctx     context.Context
	plugins kind.Plugins
}

// NewKinds returns the kinds of one operation. Plugins may be nil.
func NewKinds(ctx context.Context, plugins kind.Plugins) Kinds { return Kinds{ctx, plugins} }

// Want returns what a spec asks of its path. To locate a part, the spec needs no value.
func (k Kinds) Want(s kind.Spec, locating bool) (spec.Want, error) {
	custom, isCustom := s.(*kind.Custom)
	if !isCustom {
		return kinds.Find(s.Kind()).Want(s)
	}
	plugin, err := k.plugin(custom.Name)
	if err != nil {
		return spec.Want{}, err
	}
	setting, err := plugin.Locate(custom.Values, locating)
	return spec.WantPart(&custom.Part, pluginEditor{plugin, setting}), err
}

// Recall rebuilds the editor of a part's claim, or returns nil if the file does
// not have the claimed text.
func (k Kinds) Recall(c state.Claim, f *part.File) (part.Editor, error) {
	if builtIn := kinds.Find(c.Kind); builtIn != nil {
		return builtIn.Recall(c, f)
	}
	plugin, err := k.plugin(c.Kind)
	if err != nil {
		return nil, err
	}
	return recallPlugin(plugin, c, f)
}

// LacksPlugin says why the plugin of a claim cannot be asked: it is missing, or
// has failed. It returns nil if it can be, or the claim needs none.
func (k Kinds) LacksPlugin(c state.Claim) error {
	switch {
	case kinds.Find(c.Kind) != nil:
		return nil
	case k.plugins == nil:
		return errNoPlugins
	}
	_, err := k.plugins.Editor(k.ctx, c.Kind)
	return err
}

func (k Kinds) plugin(name string) (kind.Editor, error) {
	why := errNoPlugins.Error()
	if k.plugins != nil {
		editor, err := k.plugins.Editor(k.ctx, name)
		if !errors.Is(err, fs.ErrNotExist) {
			return editor, err
		}
		why = err.Error()
	}
	if near := option.Suggest(name, kind.Names()); near != "" && len(name) > 3 {
		return nil, fmt.Errorf("unknown kind %q; did you mean %q? (%s)", name, near, why)
	}
	return nil, fmt.Errorf("unknown kind %q: it is none of %s, and %s", name, strings.Join(kind.Names(), ", "), why)
}
