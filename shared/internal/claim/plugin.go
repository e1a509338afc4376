package claim

import (
	"bytes"
	"maps"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// anyPlugin is what holds for the kind of every plugin.
var anyPlugin = spec.Kind{Owns: spec.APart, Type: fsys.File}

// A pluginEditor makes a part.Editor of a plugin, which works on plain bytes.
type pluginEditor struct {
	plugin kind.Editor
	kind.Setting
}

func recallPlugin(plugin kind.Editor, c state.Claim, f *part.File) (part.Editor, error) {
	e := pluginEditor{plugin, kind.Setting{Key: c.Key, Address: maps.Clone(c.Options)}}
	delete(e.Address, Validated)
	value, err := e.Current(f)
	if value == nil || !c.Absent && !digest.Matches(c.Digest, digest.Of(value)) {
		return nil, err
	}
	e.Value = string(value)
	return e, nil
}

func (e pluginEditor) Claim(*part.File) state.Claim {
	return state.Claim{Key: e.Key, Digest: digest.Of(e.Value), Options: e.Address}
}

func (e pluginEditor) Current(f *part.File) ([]byte, error) {
	content, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	value, found, err := e.plugin.Get(content, e.Address)
	if err != nil || !found {
		return nil, err
	}
	return append([]byte{}, value...), nil
}

func (e pluginEditor) Put(f *part.File) (edit part.Edit, err error) {
	edit.Original, err = e.Current(f)
	if err != nil {
		return edit, err
	}
	edit.Detail = "added"
	if edit.Original != nil {
		edit.Detail = "replaced"
	}
	edit.Changed, err = rewrite(f, func(content []byte) ([]byte, error) { return e.plugin.Set(content, e.Address, e.Value) })
	return edit, err
}

func (e pluginEditor) Remove(f *part.File) (part.Edit, error) {
	changed, err := rewrite(f, func(content []byte) ([]byte, error) { return e.plugin.Remove(content, e.Address) })
	return part.Edit{Changed: changed, Detail: "removed"}, err
}

func (e pluginEditor) Check(f *part.File) (string, error) {
	switch edit, err := e.Put(part.Open(f.Bytes)); {
	case !edit.Changed:
		return "", err
	case edit.Original != nil && string(edit.Original) == e.Value:
		return "is there more than once", nil
	}
	return part.Missing, nil
}

func (e pluginEditor) Removes(f *part.File) (bool, error) {
	value, err := e.Current(f)
	return value != nil, err
}

func (e pluginEditor) Revert(f *part.File, original []byte, _ string) (err error) {
	if original == nil {
		_, err = e.Remove(f)
		return err
	}
	e.Value = string(original)
	_, err = e.Put(f)
	return err
}

func rewrite(f *part.File, edit func([]byte) ([]byte, error)) (changed bool, err error) {
	before, err := f.Bytes()
	if err != nil {
		return false, err
	}
	after, err := edit(before)
	if err != nil || bytes.Equal(before, after) {
		return false, err
	}
	f.Replace(after)
	return true, nil
}
