package model

import (
	"net/netip"
	"regexp"
	"strings"
	"unicode"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

var (
	nameRange = regexp.MustCompile(`\[([a-zA-Z]:[a-zA-Z]|\d+:\d+)(:\d+)?\]`)
	hexRange  = regexp.MustCompile(`\[[[:xdigit:]]+:[[:xdigit:]]+(:\d+)?\]`)
)

// SplitAddress separates an address, which may hold ranges, from its port. Text that is no valid address is
// returned whole, since Ansible then takes all of it for the name. The port is "" if there is none, or it is 0.
func SplitAddress(text string) (address string, port value.Int, valid bool) {
	address, digits := text, ""
	if head, tail, ok := cutPort(text); ok && isBracketed(head) {
		address, digits = head[1:len(head)-1], tail
	}
	if head, tail, ok := cutPort(address); ok && isHostName(head) {
		address, digits = head, tail
	}
	if !isHostName(address) && !isIPv6(address) {
		return text, "", false
	}
	return address, value.Int(strings.TrimLeft(digits, "0")), true
}

func cutPort(text string) (head, digits string, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	if colon < 0 {
		return "", "", false
	}
	digits = text[colon+1:]
	return text[:colon], digits, digits != "" && strings.Trim(digits, "0123456789") == ""
}

// isBracketed reports whether the first character of text is a bracket that its last one closes.
func isBracketed(text string) bool {
	depth := 0
	for i, c := range text {
		switch c {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth <= 0 {
			return i > 0 && i == len(text)-1
		}
	}
	return false
}

// isHostName reports whether text is a DNS name or an IPv4 address, by Ansible's lenient standard.
func isHostName(text string) bool {
	if strings.Contains(text, "[") {
		text = nameRange.ReplaceAllString(text, "0")
	}
	foreign := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	for label := range strings.SplitSeq(text, ".") {
		if label == "" || label[0] == '-' || strings.ContainsAny(label[len(label)-1:], "-_") || strings.ContainsFunc(label, foreign) {
			return false
		}
	}
	return true
}

func isIPv6(text string) bool {
	address, err := netip.ParseAddr(hexRange.ReplaceAllString(text, "0"))
	return err == nil && address.Zone() == ""
}
