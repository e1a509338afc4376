package yaml11

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// resolveKey is resolve for a plain scalar in key position, where a little
// more is allowed.
func resolveKey(text string, d Dialect) (Scalar, error) {
	s, err := resolve(text, d)
	switch {
	case err == nil:
		return s, nil
	case text == "=":
		return Scalar{Kind: String, Rule: RuleReservedKey, Text: text}, nil
	case d == Kubernetes: // .inf and .nan, which as keys need no JSON number
		return resolve(text, Spec)
	}
	return s, err
}

// checkKeyType refuses the keys that the consumer cannot turn into strings.
func checkKeyType(key Scalar, d Dialect) error {
	_, huge := key.value.(*big.Int)
	if key.Kind == Null && (d == Kubernetes || d == Terraform) || huge && d == Kubernetes {
		return fmt.Errorf("%s cannot use %s as a key; quote it if it is text", d.consumer(), abbreviate(key.String()))
	}
	return nil
}

// keyIdentity is equal for keys that the dialect takes as one.
func keyIdentity(pair Pair, d Dialect) string {
	if pair.Key.Kind == String || d == Kubernetes || d == Terraform || d == CloudFormation {
		return pair.Name
	}
	// No text starts with this byte, which is not UTF-8.
	const typed = "\xff"
	if d == Ansible { // in Python, True, 1 and 1.0 are equal
		switch v := pair.Key.value.(type) {
		case bool:
			if v {
				return typed + "1"
			}
			return typed + "0"
		case float64:
			if v == math.Trunc(v) && !math.IsInf(v, 0) {
				n, _ := big.NewFloat(v).Int(nil)
				return typed + n.String()
			}
		}
	}
	return typed + pair.Name
}

// keyName is the key as the consumer writes it in JSON.
func keyName(key Scalar, d Dialect) string {
	switch {
	case key.Kind == String:
	case d == Terraform:
		return terraformString(key)
	case d == Kubernetes && isKubernetesFloat(key):
		f, _ := strconv.ParseFloat(key.String(), 64) // String writes a finite number
		return strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf").Replace(strconv.FormatFloat(f, 'g', -1, 32))
	case d == Ansible && !key.finite():
		return strings.NewReplacer(".inf", "Infinity", ".nan", "NaN").Replace(key.String())
	}
	return key.String()
}

// terraformString converts a scalar as Terraform's tostring does.
func terraformString(s Scalar) string {
	if f, ok := s.value.(*big.Float); ok && magnitude(f) <= convertibleBits {
		return f.Text('f', -1)
	}
	if s.value == int64(0) && strings.HasPrefix(s.Text, "-") {
		return "-0"
	}
	return s.String()
}
