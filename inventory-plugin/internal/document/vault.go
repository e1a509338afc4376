package document

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

const (
	vaultMarker = "$ANSIBLE_VAULT;"
	rounds      = 10_000
	keySize     = 32
)

var (
	// ErrNoPassword means that a vault was met, and no password was given.
	ErrNoPassword = errors.New("it is encrypted; give --vault-password-file, or set ANSIBLE_VAULT_PASSWORD_FILE")

	errWrongPassword = errors.New("it is encrypted, and no vault password that was given opens it")
	errDamaged       = errors.New("the vault is damaged")
)

// isVault reports whether data is a vault.
func isVault(data []byte) bool { return bytes.HasPrefix(data, []byte(vaultMarker)) }

// envelope is a parsed vault.
type envelope struct{ salt, mac, ciphertext []byte }

func parseVault(data []byte) (envelope, error) {
	header, body, _ := strings.Cut(string(data), "\n")
	if fields := strings.Split(strings.TrimSpace(header), ";"); len(fields) < 3 || fields[2] != "AES256" {
		return envelope{}, fmt.Errorf("%w: expected a first line such as %s1.1;AES256", errDamaged, vaultMarker)
	}
	inner, err := hex.DecodeString(strings.Join(strings.Fields(body), ""))
	parts := bytes.Split(inner, []byte("\n"))
	if err != nil || len(parts) != 3 {
		return envelope{}, errDamaged
	}
	for i, part := range parts {
		parts[i], err = hex.AppendDecode(nil, part)
		if err != nil {
			return envelope{}, errDamaged
		}
	}
	return envelope{salt: parts[0], mac: parts[1], ciphertext: parts[2]}, nil
}

// open authenticates the envelope before it decrypts it.
func (e envelope) open(password string) ([]byte, error) {
	keys, err := pbkdf2.Key(sha256.New, password, e.salt, rounds, 2*keySize+aes.BlockSize)
	if err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, keys[keySize:2*keySize])
	mac.Write(e.ciphertext)
	if !hmac.Equal(mac.Sum(nil), e.mac) {
		return nil, errWrongPassword
	}
	block, err := aes.NewCipher(keys[:keySize])
	if err != nil {
		return nil, err
	}
	plain := make([]byte, len(e.ciphertext))
	cipher.NewCTR(block, keys[2*keySize:]).XORKeyStream(plain, e.ciphertext)
	if len(plain) == 0 || int(plain[len(plain)-1]) > len(plain) {
		return nil, errDamaged
	}
	return plain[:len(plain)-int(plain[len(plain)-1])], nil
}
