package document

import (
	"encoding/hex"
	"errors"
	"testing"
)

func FuzzNoVaultOpensWithoutItsPassword(f *testing.F) {
	f.Add("$ANSIBLE_VAULT;1.1;AES256\n" + hex.EncodeToString([]byte("00\n11\n22")) + "\n")
	f.Add("$ANSIBLE_VAULT;1.2;AES256;dev\n0a0a")
	keyring := &Keyring{passwords: []func() (string, error){func() (string, error) { return "password", nil }}}
	f.Fuzz(func(t *testing.T, text string) {
		if plain, err := keyring.Decrypt([]byte(text)); !errors.Is(err, errDamaged) && !errors.Is(err, errWrongPassword) {
			t.Errorf("got %q, %v", plain, err)
		}
	})
}
