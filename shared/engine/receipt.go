package engine

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const receiptVersion = 1

// A receipt's entries are sorted by path, and each has one claim with an origin.
type receipt struct {
	Version int           `json:"version"`
	Entries []state.Entry `json:"entries"`
	// Action is for a kind that has no path. It has the instance's claim alone.
	Action *action.Record `json:"action,omitempty"`
}

// sealReceipt keys the digests, since a receipt is stored less safely than the
// state file. It leaves out what only the state file can vouch for.
func sealReceipt(entries []state.Entry) Receipt {
	key := rand.Text()[:16]
	sealed := receipt{Version: receiptVersion}
	for _, entry := range entries {
		c := entry.Claims[0]
		origin := *c.Origin
		origin.Saved, c.Origin, c.Tokens = "", &origin, nil
		if c.Digest != "" {
			c.Digest = digest.Seal(key, c.Digest)
		}
		if digest.Hidden(c.Key) {
			c.Key = digest.Seal(key, c.Key)
		}
		entry.Claims = []state.Claim{c}
		sealed.Entries = append(sealed.Entries, entry)
	}
	data, _ := json.Marshal(sealed) // plain strings cannot fail
	return data
}

// ReceiptOf rebuilds an instance's receipt from what List returned. It returns
// nil if no claim there has the token.
func ReceiptOf(entries []state.Entry, token string) Receipt {
	var held []state.Entry
	for _, entry := range entries {
		at := slices.IndexFunc(entry.Claims, func(c state.Claim) bool { return c.Origin != nil && slices.Contains(c.Tokens, token) })
		if at >= 0 {
			held = append(held, state.Entry{Path: entry.Path, Type: entry.Type, Claims: entry.Claims[at : at+1]})
		}
	}
	if held == nil {
		return nil
	}
	slices.SortFunc(held, func(a, b state.Entry) int { return strings.Compare(a.Path, b.Path) })
	return sealReceipt(held)
}

func openReceipt(data Receipt) ([]state.Entry, error) {
	if len(data) == 0 {
		return nil, nil
	}
	var opened receipt
	err := json.Unmarshal(data, &opened)
	if opened.Version > receiptVersion {
		return nil, fmt.Errorf("the resource was applied by a newer release (receipt version %d); upgrade ensure", opened.Version)
	}
	if err != nil || slices.ContainsFunc(opened.Entries, func(e state.Entry) bool {
		return len(e.Claims) != 1 || e.Claims[0].Origin == nil || !strings.HasPrefix(e.Path, "/")
	}) {
		return nil, errors.New("the resource's receipt is damaged; remove the resource from the state, and import it again")
	}
	return opened.Entries, nil
}

func openInstance(instance *Instance) (*plan.Instance, error) {
	if instance == nil {
		return nil, nil
	}
	if instance.Token == "" || !slices.Contains([]string{"", Revert, Keep, Delete}, instance.OnDestroy) {
		return nil, errors.New("an instance needs a token, and on_destroy must be revert, keep or delete")
	}
	entries, err := openReceipt(instance.Receipt)
	return &plan.Instance{
		Token: instance.Token, Entries: entries, Write: instance.Write,
		Revert: instance.OnDestroy == "" || instance.OnDestroy == Revert, Delete: instance.OnDestroy == Delete,
	}, err
}
