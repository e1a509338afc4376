package yaml11

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxNumberLength bounds the quadratic work of converting digits.
const maxNumberLength = 1 << 16

// Resolve returns what the dialect makes of text written as a plain scalar:
// one with no quotes and no tag.
//
// It fails where the consumer does, as Ansible does on 2001-13-45. The Scalar
// then still has its Text and the Rule that matched.
func Resolve(text string, d Dialect) (Scalar, error) {
	if _, err := ParseDialect(string(d)); err != nil {
		return Scalar{}, err
	}
	return resolve(text, d)
}

func resolve(text string, d Dialect) (Scalar, error) {
	s, err := resolveWord(text, d)
	if s.Rule == "" && mayBeNumeric(text) {
		s, err = resolveNumeric(text, d)
	}
	if s.Rule == "" {
		s = Scalar{Kind: String, Rule: RuleString}
	}
	s.Text = text
	if err != nil {
		return s, fmt.Errorf("%s cannot read %s: %w; quote it if it is text", d.consumer(), abbreviate(text), err)
	}
	return s, nil
}

// resolveWord handles the scalars that are spelled in one of a few fixed ways.
// Like each resolver below it, it leaves Rule empty when nothing matches.
func resolveWord(text string, d Dialect) (Scalar, error) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Scalar{Kind: Null, Rule: RuleNull}, nil
	case "true", "True", "TRUE":
		return boolean(true), nil
	case "false", "False", "FALSE":
		return boolean(false), nil
	case "yes", "Yes", "YES", "on", "On", "ON":
		if d != Core12 {
			return boolean(true), nil
		}
	case "no", "No", "NO", "off", "Off", "OFF":
		if d != Core12 {
			return boolean(false), nil
		}
	case "y", "Y", "n", "N":
		if d == Spec || d == Kubernetes || d == Terraform {
			return boolean(text == "y" || text == "Y"), nil
		}
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return nonFinite(math.Inf(1), RuleInfinity, d)
	case "-.inf", "-.Inf", "-.INF":
		return nonFinite(math.Inf(-1), RuleInfinity, d)
	case ".nan", ".NaN", ".NAN":
		return nonFinite(math.NaN(), RuleNaN, d)
	case "=", "<<":
		switch d {
		case Ansible:
			return Scalar{Rule: RuleReservedKey}, errors.New("it is reserved as a special key")
		case Spec:
			return Scalar{Kind: String, Rule: RuleReservedKey}, nil
		}
	}
	return Scalar{}, nil
}

func boolean(v bool) Scalar { return Scalar{Kind: Bool, Rule: RuleBool, value: v} }

func nonFinite(f float64, rule Rule, d Dialect) (Scalar, error) {
	switch {
	case d == Kubernetes, d == Terraform && rule == RuleNaN:
		return Scalar{Rule: rule}, errors.New("it has no such number")
	case d == Terraform:
		return Scalar{Kind: Float, Rule: rule, value: bigInfinity(f < 0)}, nil
	}
	return Scalar{Kind: Float, Rule: rule, value: f}, nil
}

// mayBeNumeric cheaply rules out most text, addresses and quantities included,
// before any pattern is tried.
func mayBeNumeric(text string) bool {
	if text == "" || !isDigit(text[0]) && text[0] != '-' && text[0] != '+' && text[0] != '.' {
		return false
	}
	points, digits := 0, false
	for i := range len(text) {
		switch c := text[i]; {
		case isDigit(c):
			digits = true
		case c == '.':
			points++
		case strings.IndexByte("+-_:, \tabcdefABCDEFoOxXpPtTZ", c) < 0:
			return false
		}
	}
	return digits && points <= 1
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func resolveNumeric(text string, d Dialect) (Scalar, error) {
	if isSmallDecimal(text) {
		n, err := strconv.ParseInt(text, 10, 64)
		return Scalar{Kind: Int, Rule: RuleDecimal, value: n}, err
	}
	if s, err := resolveTimestamp(text, d); s.Rule != "" {
		return s, err
	}
	if d == Kubernetes {
		return resolveKubernetesNumber(text), nil
	}
	for _, form := range numberForms[d] {
		if !form.pattern.MatchString(text) {
			continue
		}
		if len(text) > maxNumberLength {
			return Scalar{Rule: form.rule}, fmt.Errorf("a number may have at most %d characters", maxNumberLength)
		}
		s, err := form.read(text)
		s.Rule = form.rule
		return s, err
	}
	return Scalar{}, nil
}

// isSmallDecimal recognises the integers on which every dialect agrees.
func isSmallDecimal(text string) bool {
	return len(text) <= 18 && (text[0] != '0' || len(text) == 1) && allDigits(text)
}

func allDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

// abbreviate keeps a scalar short enough for a message.
func abbreviate(text string) string {
	const limit = 60
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return text
}

// resolveTerraformBlock follows yamldecode, which resolves the text of a block
// scalar too and then makes a string of the result: yes becomes "true".
func resolveTerraformBlock(text string) (Scalar, error) {
	s, err := resolve(text, Terraform)
	switch {
	case s.Rule == RuleString:
		s.Rule = RuleQuoted
	case s.Kind != Null && s.Kind != String:
		s.Kind, s.value = String, terraformString(s)
	}
	return s, err
}
