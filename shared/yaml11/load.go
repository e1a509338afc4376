package yaml11

import (
	"errors"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

// MaxSize is the size in bytes of the largest input that is read.
const MaxSize = syntax.MaxSize

// Load reads every document of a stream, empty ones included. The data is
// UTF-8, or UTF-16 with a byte order mark. file only labels errors. A fault in
// the data is an [*Error].
//
// Data that is valid JSON is read as JSON, in which 1e3 is a number, by every
// dialect but Spec and Terraform. Ansible's __ansible_vault and
// __ansible_unsafe objects then become strings with [TagVault] and [TagUnsafe].
//
// Nesting deeper than 500 levels is refused, as are aliases that would expand
// far beyond the size of the data, so callers may walk the result freely.
func Load(file string, data []byte, d Dialect) ([]Document, error) {
	return load(file, data, d, d != Core12)
}

func load(file string, data []byte, d Dialect, merges bool) ([]Document, error) {
	if _, err := ParseDialect(string(d)); err != nil {
		return nil, err
	}
	documents, err := readDocuments(data, d, merges)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, &Error{File: file, Line: fault.Line, Column: fault.Column, Message: fault.Message}
	}
	return documents, err
}

// LoadOne is [Load] for a file that holds one document, as a vars file must.
// A file with none gives a Null root.
func LoadOne(file string, data []byte, d Dialect) (Document, error) {
	return loadOne(file, data, d, d != Core12)
}

// LoadCore12WithMerges is [LoadOne] in the [Core12] dialect, which refuses no
// plain scalar, except that << merges mappings as it does in YAML 1.1.
func LoadCore12WithMerges(file string, data []byte) (Document, error) {
	return loadOne(file, data, Core12, true)
}

func loadOne(file string, data []byte, d Dialect, merges bool) (Document, error) {
	documents, err := load(file, data, d, merges)
	switch {
	case err != nil:
		return Document{}, err
	case len(documents) == 0:
		return Document{Root: &Node{Scalar: Scalar{Rule: RuleNull}, Plain: true, Line: 1, Column: 1}}, nil
	case len(documents) > 1:
		second := documents[1].Root
		return Document{}, &Error{file, second.Line, second.Column, "expected one document, but a second one starts here"}
	}
	return documents[0], nil
}

// LoadScalar reads one scalar as it would be written after "key: ". Unlike
// [Resolve], it takes quotes, a tag and a comment for what they are.
//
// When the consumer refuses a plain scalar, the result has the Rule that matched.
func LoadScalar(source string, d Dialect) (Scalar, error) {
	document, err := LoadOne("", []byte("key: "+source), d)
	if fault, ok := errors.AsType[*Error](err); ok {
		if s, err := resolve(source, d); err != nil {
			return s, err
		}
		return Scalar{}, fmt.Errorf("%q is not a valid scalar: %s", abbreviate(source), fault.Message)
	}
	if err != nil {
		return Scalar{}, err
	}
	value := document.Root.Pairs[0].Value
	if len(document.Root.Pairs) > 1 || len(document.Duplicates) > 0 || value.Kind == Sequence || value.Kind == Mapping {
		return Scalar{}, fmt.Errorf("%q is not a scalar but a collection", abbreviate(source))
	}
	return value.Scalar, nil
}

func readDocuments(data []byte, d Dialect, merges bool) ([]Document, error) {
	source, err := syntax.Decode(data)
	if err != nil {
		return nil, err
	}
	// A byte order mark makes Ansible's attempt at JSON fail.
	if d != Spec && d != Terraform && (d != Ansible || !source.HasBOM()) {
		if documents, ok := loadJSON(source.Text, d); ok {
			return documents, nil
		}
	}

	b := builder{dialect: d, merges: merges, aliasBudget: aliasAllowance + aliasAllowancePerByte*len(data)}
	parse := syntax.Parse
	if d == Core12 {
		parse = syntax.Parse12
	}
	var documents []Document
	for root, err := range parse(source.Text) {
		if err != nil {
			// Some JSON is not YAML 1.1: a surrogate pair, or a leading tab.
			if documents, ok := loadJSON(source.Text, d); ok && d != Terraform {
				return documents, nil
			}
			return nil, err
		}
		document, err := b.document(root)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}
