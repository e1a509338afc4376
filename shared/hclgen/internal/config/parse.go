package config

import (
	"bytes"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// maxNesting is how deep the brackets of a file may go.
const maxNesting = 500

// Sources holds the text of parsed files by path. Ranges are offsets into it.
type Sources map[string]*hcl.File

// Parse parses a file, in the syntax that its name implies, and keeps its text
// less any byte order mark. In native syntax, the expression of a variable's
// type lacks its optional attributes.
func (s Sources) Parse(path string, src []byte) (hcl.Body, error) {
	stored := src
	src = input.Text(stored)
	if !bytes.HasSuffix(stored, src) {
		return nil, fmt.Errorf("%s is encoded as UTF-16; Terraform reads only UTF-8", path)
	}
	s[path] = &hcl.File{Bytes: src}
	if err := checkNesting(path, src); err != nil {
		return nil, err
	}
	if IsJSON(path) {
		file, diags := hcljson.Parse(src, path)
		return file.Body, s.Error(diags)
	}
	if body, ok := parseInPieces(path, src); ok {
		return body, nil
	}
	body, diags := parseNative(path, src, hcl.InitialPos)
	return body, s.Error(diags)
}

func parseNative(path string, src []byte, start hcl.Pos) (*hclsyntax.Body, hcl.Diagnostics) {
	file, diags := hclsyntax.ParseConfig(src, path, start)
	body, _ := file.Body.(*hclsyntax.Body) // it never is anything else
	if !diags.HasErrors() {
		outlineTypes(body)
	}
	return body, diags
}

// Text returns the source text in a range.
func (s Sources) Text(r hcl.Range) string {
	return string(r.SliceBytes(s[r.Filename].Bytes))
}

// checkNesting keeps the parser's recursion shallow. Counting bytes is quick but
// also counts brackets in strings and comments, so the lexer has the last word.
func checkNesting(path string, src []byte) error {
	depth := 0
	for _, c := range src {
		depth = max(0, depth+nestingChange(c))
		if depth > maxNesting {
			break
		}
	}
	if depth <= maxNesting {
		return nil
	}
	depth = 0
	tokens, _ := hclsyntax.LexConfig(src, path, hcl.InitialPos)
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
			depth--
		}
		if depth > maxNesting {
			return fmt.Errorf("%s:%d: brackets are nested more than %d deep", path, token.Range.Start.Line, maxNesting)
		}
	}
	return nil
}

func nestingChange(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}
