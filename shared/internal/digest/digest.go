// Package digest stands in for text that must not be stored.
package digest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const (
	hiddenPrefix = "sha256:"
	sealedPrefix = "hmac:"
)

// Of returns the SHA-256 of data as sha256sum prints it.
func Of[T string | []byte](data T) string {
	sum := sha256.Sum256([]byte(data))
	return hex.EncodeToString(sum[:])
}

// Seal keys a digest, so that no table made beforehand can reverse it. The key
// holds no colon.
func Seal(key, plain string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(plain))
	return sealedPrefix + key + ":" + hex.EncodeToString(mac.Sum(nil)[:16])
}

// Matches reports whether recorded, sealed or not, stands for plain.
func Matches(recorded, plain string) bool {
	if rest, sealed := strings.CutPrefix(recorded, sealedPrefix); sealed {
		key, _, _ := strings.Cut(rest, ":")
		plain = Seal(key, plain)
	}
	return recorded == plain
}

// Hide returns a name for text that does not show it.
func Hide(text string) string { return hiddenPrefix + Of(text)[:16] }

// Hidden reports whether name came from Hide or Seal.
func Hidden(name string) bool {
	return strings.HasPrefix(name, hiddenPrefix) || strings.HasPrefix(name, sealedPrefix)
}

// SameName reports whether two names, either of which may be hidden, stand for
// the same text. At most one is sealed.
func SameName(a, b string) bool {
	standsFor := func(a, b string) bool { return Hidden(a) && (Matches(a, b) || Matches(a, Hide(b))) }
	return a == b || standsFor(a, b) || standsFor(b, a)
}
