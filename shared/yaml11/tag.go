package yaml11

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// resolveTagged types a scalar that has an explicit tag. implicit says whether
// it would have been resolved without one.
func resolveTagged(tag, text string, implicit bool, d Dialect) (Scalar, error) {
	asText := Scalar{Kind: String, Rule: RuleTag, Text: text}
	switch tag {
	case "!!str":
		return asText, nil
	case "!!binary":
		decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		if err != nil {
			return asText, fmt.Errorf("!!binary expects base64: %w", err)
		}
		if d != Terraform {
			asText.value = string(decoded)
		}
		return asText, nil
	case "!!null", "!!bool", "!!int", "!!float", "!!timestamp":
		if d == Terraform && !implicit { // yamldecode lets quotes beat the tag
			return asText, nil
		}
		s, ok := convert(tag, text, d)
		if !ok {
			return asText, fmt.Errorf("%s cannot read %q as %s", d.consumer(), abbreviate(text), tag)
		}
		s.Rule, s.Text = RuleTag, text
		return s, nil
	case "!!seq", "!!map", "!!set", "!!omap", "!!pairs":
		if d != Kubernetes {
			return asText, fmt.Errorf("%s expects a collection, but found a scalar", tag)
		}
	}

	switch {
	case d == Ansible && (tag == TagUnsafe || tag == "!"): // resolved even when quoted
		return resolve(text, d)
	case d == Ansible && (tag == TagVault || tag == "!vault-encrypted" || tag == "!!python/unicode"):
		return asText, nil
	case d == Ansible || d == Terraform:
		return asText, unknownTag(tag, d)
	}
	return asText, nil
}

func unknownTag(tag string, d Dialect) error {
	if d == Ansible {
		return fmt.Errorf("the tag %s is unknown to Ansible, which has !vault and !unsafe; quote the value if it is text", tag)
	}
	return fmt.Errorf("the tag %s is unknown to %s; quote the value if it is text", tag, d.consumer())
}

// convert reads text as the type that a standard tag names.
func convert(tag, text string, d Dialect) (Scalar, bool) {
	if tag == "!!bool" && d == Ansible {
		text = strings.ToLower(text)
	}
	s, err := resolve(text, d)
	if d == Terraform && err == nil && s.Kind != String { // any tag will do
		return s, true
	}
	switch tag {
	case "!!null":
		return Scalar{}, err == nil && s.Kind == Null || d == Ansible || d == Terraform
	case "!!bool":
		return s, s.Kind == Bool
	case "!!timestamp":
		return convertTimestamp(text, d)
	case "!!int":
		if d == Ansible && s.Kind != Int && strings.Contains(text, "0o") {
			s, _ = resolve(text, Core12) // a failure leaves no Int
		}
		if d == Kubernetes && isKubernetesFloat(s) {
			return s, false
		}
		return s, s.Kind == Int
	}
	if s.Kind == Float || s.Kind == Int && d == Kubernetes {
		return s, true
	}
	if s.Kind == Int && s.Rule == RuleBase60 {
		text = s.String()
	}
	s, err = readFloat(text)
	return s, err == nil && d != Kubernetes && d != Terraform && !strings.ContainsAny(text, "xX")
}

func convertTimestamp(text string, d Dialect) (Scalar, bool) {
	if d == Terraform || d == Kubernetes {
		s, _ := resolveTimestamp(text, Terraform) // this dialect never fails
		if d == Kubernetes {
			s.value = nil // the text is checked, and then kept
		}
		return s, s.Rule != ""
	}
	s, _ := readTimestamp(text) // a failure leaves no Timestamp
	return s, s.Kind == Timestamp
}

// applyCollectionTag checks the tag of a sequence or mapping. For Ansible it
// gives sets and ordered maps the shape that they have in a template.
func applyCollectionTag(n *Node, d Dialect) error {
	if d == Kubernetes || n.Tag == "!" {
		return nil
	}
	want := n.Kind
	switch n.Tag {
	case "!!seq", "!!omap", "!!pairs":
		want = Sequence
	case "!!map", "!!set", "!!python/dict":
		want = Mapping
	case "!!str", "!!null", "!!bool", "!!int", "!!float", "!!timestamp", "!!binary", TagVault:
		return fmt.Errorf("%s expects a scalar, but found a %s", n.Tag, n.Kind)
	default:
		if d == Ansible && n.Tag != TagUnsafe {
			return unknownTag(n.Tag, d)
		}
	}
	switch {
	case n.Kind != want:
		return fmt.Errorf("%s expects a %s, but found a %s", n.Tag, want, n.Kind)
	case d == Terraform && n.Tag != "!!seq" && n.Tag != "!!map":
		return unknownTag(n.Tag, d)
	case d == Ansible && n.Tag == "!!set":
		for _, pair := range n.Pairs {
			n.Items = append(n.Items, pair.Key)
		}
		n.Kind, n.Pairs = Sequence, nil
	case d == Ansible && (n.Tag == "!!omap" || n.Tag == "!!pairs"):
		for i, item := range n.Items {
			if len(item.Pairs) != 1 {
				return fmt.Errorf("%s expects each item to be a mapping with one entry", n.Tag)
			}
			n.Items[i] = &Node{
				Scalar: Scalar{Kind: Sequence}, Line: item.Line, Column: item.Column,
				Items: []*Node{item.Pairs[0].Key, item.Pairs[0].Value},
			}
		}
	}
	return nil
}
