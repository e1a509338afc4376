package part

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Store is the half of a kind.Editor that works on content.
type Store interface {
	Get(content []byte, at kind.Address) (value string, found bool, err error)
	Set(content []byte, at kind.Address, value string) ([]byte, error)
	Remove(content []byte, at kind.Address) ([]byte, error)
}

// Setting makes an Editor of a Store: a block, or a plugin's kind.
type Setting struct {
	Kind  string
	Store Store
	kind.Setting
}

var _ Editor = Setting{}

// RecallSetting rebuilds the editor of a claim from the value in content. It
// returns nil if that is not the claimed value.
func RecallSetting(store Store, claim state.Claim, content []byte) (Editor, error) {
	value, found, err := store.Get(content, claim.Options)
	if err != nil || !found || !digest.Matches(claim.Digest, digest.Of(value)) {
		return nil, err
	}
	return Setting{claim.Kind, store, kind.Setting{Key: claim.Key, Address: claim.Options, Value: value}}, nil
}

func (s Setting) Claim() state.Claim {
	return state.Claim{Kind: s.Kind, Key: s.Key, Digest: digest.Of(s.Value), Options: s.Address}
}

func (s Setting) Put(content []byte) (edit Edit, err error) {
	if edit.Original, err = s.Current(content); err != nil {
		return edit, err
	}
	edit.Content, err = s.Store.Set(content, s.Address, s.Value)
	if edit.Detail = "added"; edit.Original != nil {
		edit.Detail = "replaced"
	}
	return edit, err
}

func (s Setting) Remove(content []byte) (Edit, error) {
	removed, err := s.Store.Remove(content, s.Address)
	return Edit{Content: removed, Detail: "removed"}, err
}

func (s Setting) Undo(content, original []byte) ([]byte, error) {
	if original == nil {
		return s.Store.Remove(content, s.Address)
	}
	return s.Store.Set(content, s.Address, string(original))
}

func (s Setting) Current(content []byte) ([]byte, error) {
	value, found, err := s.Store.Get(content, s.Address)
	if err != nil || !found {
		return nil, err
	}
	return append([]byte{}, value...), nil
}
