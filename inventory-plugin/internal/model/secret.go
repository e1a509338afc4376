package model

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

var (
	secretName = regexp.MustCompile(`(?i:password|passwd|passphrase|secret|token|credentials?|apikey|` +
		`(^|[-_.])(pass|pwd|psk)|(api|access|secret|private|encryption|signing|license)[-_]?key)s?\d*$`)
	secretText = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----|://[^/\s:@{]*:[^/\s@{]+@`)
)

// SecretPlace is where in a variable a credential stands in clear.
type SecretPlace struct {
	Path string // such as db.users[0].password
	Line int
}

// FindSecrets returns the places in a variable that hold a credential in clear. A template or an encrypted string holds none.
func FindSecrets(v *Var) []SecretPlace {
	return appendSecrets(nil, SecretPlace{v.Name, v.Origin.Line}, v.Name, v.Value)
}

func appendSecrets(found []SecretPlace, at SecretPlace, key string, v any) []SecretPlace {
	switch v := v.(type) {
	case *value.Map:
		for _, e := range v.Entries {
			name := value.KeyText(e.Key)
			found = appendSecrets(found, SecretPlace{at.Path + "." + name, max(e.Line, at.Line)}, name, e.Value)
		}
	case *value.List:
		for i, item := range *v {
			found = appendSecrets(found, SecretPlace{at.Path + "[" + strconv.Itoa(i) + "]", at.Line}, key, item)
		}
	case string:
		if secretText.MatchString(v) || secretName.MatchString(key) && !value.IsTemplate(v) && !isSetting(v) {
			return append(found, at)
		}
	case value.Unsafe:
		if secretText.MatchString(string(v)) || secretName.MatchString(key) && !isSetting(string(v)) {
			return append(found, at)
		}
	case value.Int, float64:
		if secretName.MatchString(key) {
			return append(found, at)
		}
	}
	return found
}

// isSetting reports whether text is a switch or the path of a file, as in update_password=always.
func isSetting(text string) bool {
	switch strings.ToLower(text) {
	case "", "true", "false", "yes", "no", "always", "on_create":
		return true
	}
	for _, folder := range []string{"~/", "./", "/etc/", "/home/", "/root/", "/run/", "/var/", "/opt/"} {
		if strings.HasPrefix(text, folder) {
			return true
		}
	}
	return false
}

// IsSecretName reports whether a key is named like a credential.
func IsSecretName(key string) bool { return secretName.MatchString(key) }

// HoldsSecret reports whether a variable comes from a vault file or looks as if it holds a credential.
func HoldsSecret(v *Var) bool {
	return v.Origin.Encrypted || len(FindSecrets(v)) > 0
}

// Mask decides what reports show of a value. The zero Mask hides secrets.
type Mask struct {
	Reveal bool
}

// Value returns the variable's value, or a placeholder for it.
func (m Mask) Value(v *Var) any {
	if m.Reveal {
		return v.Value
	}
	if _, ok := v.Value.(value.Vault); ok {
		return "<encrypted>"
	}
	if HoldsSecret(v) {
		return "<hidden>"
	}
	return v.Value
}
