package yaml11

import (
	"encoding/json"
	"math"
	"strings"
	"unicode/utf8"
)

// A jsonReader builds nodes from JSON. encoding/json cannot serve: it gives no
// positions, and refuses the NaN and Infinity that Python reads. Its methods
// return nil for what is not JSON, and the YAML parser then explains the fault.
type jsonReader struct {
	builder
	text         string
	at           int
	line, column int
}

// loadJSON reports false when the text is not JSON. Only Kubernetes takes
// several values in a row.
func loadJSON(text []byte, d Dialect) ([]Document, bool) {
	if !mayBeJSON(text) {
		return nil, false
	}
	r := jsonReader{builder: builder{dialect: d}, text: string(text), line: 1, column: 1}
	var documents []Document
	for r.skipSpace(); r.at < len(r.text); r.skipSpace() {
		r.duplicates = nil
		root := r.value(1)
		if root == nil || len(documents) > 0 && (d != Kubernetes || documents[0].Root.Kind != Mapping) {
			return nil, false
		}
		documents = append(documents, Document{Root: root, Duplicates: r.duplicates, JSON: true})
	}
	return documents, true
}

// mayBeJSON spares most YAML the copy that reading JSON needs.
func mayBeJSON(text []byte) bool {
	for _, c := range text {
		if c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			const longestWord = 64
			return c == '{' || c == '[' || c == '"' || len(text) <= longestWord
		}
	}
	return false
}

func (r *jsonReader) skipSpace() {
	for ; r.at < len(r.text); r.at++ {
		switch r.text[r.at] {
		case '\n':
			r.line, r.column = r.line+1, 1
		case ' ', '\t', '\r':
			r.column++
		default:
			return
		}
	}
}

func (r *jsonReader) advance(length int) string {
	token := r.text[r.at : r.at+length]
	r.at += length
	r.column += utf8.RuneCountInString(token)
	return token
}

// accept consumes c if it comes next.
func (r *jsonReader) accept(c byte) bool {
	r.skipSpace()
	if r.at == len(r.text) || r.text[r.at] != c {
		return false
	}
	r.at++
	r.column++
	return true
}

func (r *jsonReader) value(depth int) *Node {
	r.skipSpace()
	n := r.newNode(r.line, r.column)
	switch {
	case depth > maxDepth:
		return nil
	case r.accept('{'):
		return r.object(n, depth)
	case r.accept('['):
		return r.array(n, depth)
	case strings.HasPrefix(r.text[r.at:], `"`):
		return r.quoted(n)
	}
	return r.literal(n)
}

func (r *jsonReader) array(n *Node, depth int) *Node {
	n.Kind = Sequence
	for !r.accept(']') {
		if len(n.Items) > 0 && !r.accept(',') {
			return nil
		}
		item := r.value(depth + 1)
		if item == nil {
			return nil
		}
		n.Items = append(n.Items, item)
	}
	return n
}

func (r *jsonReader) object(n *Node, depth int) *Node {
	n.Kind = Mapping
	for !r.accept('}') {
		if len(n.Pairs) > 0 && !r.accept(',') {
			return nil
		}
		key := r.value(depth + 1)
		if key == nil || key.Kind != String || key.Tag != "" || !r.accept(':') {
			return nil
		}
		value := r.value(depth + 1)
		if value == nil {
			return nil
		}
		n.Pairs = append(n.Pairs, Pair{Name: key.Text, Key: key, Value: value})
	}
	n.Pairs = collapse(n.Pairs, r.dialect, &r.duplicates)
	if r.dialect == Ansible {
		unwrapAnsible(n)
	}
	return n
}

// unwrapAnsible turns the JSON form of a vaulted or unsafe string into the
// string.
func unwrapAnsible(n *Node) {
	for _, pair := range n.Pairs {
		if (pair.Name == vaultKey || pair.Name == unsafeKey) && pair.Value.Kind == String {
			n.Scalar, n.Pairs, n.Tag = pair.Value.Scalar, nil, TagUnsafe
			if pair.Name == vaultKey {
				n.Tag = TagVault
			}
			return
		}
	}
}

func (r *jsonReader) quoted(n *Node) *Node {
	rest, escaped := r.text[r.at:], false
	for i := 1; i < len(rest) && rest[i] >= ' '; i++ {
		switch rest[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			token := r.advance(i + 1)
			n.Scalar = Scalar{Kind: String, Rule: RuleQuoted, Text: token[1:i]}
			if escaped && json.Unmarshal([]byte(token), &n.Text) != nil {
				return nil
			}
			return n
		}
	}
	return nil
}

var (
	jsonNumber   = whole(`-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?`)
	pythonFloats = map[string]Scalar{
		"NaN":       {Kind: Float, Rule: RuleNaN, Text: "NaN", value: math.NaN()},
		"Infinity":  {Kind: Float, Rule: RuleInfinity, Text: "Infinity", value: math.Inf(1)},
		"-Infinity": {Kind: Float, Rule: RuleInfinity, Text: "-Infinity", value: math.Inf(-1)},
	}
)

func (r *jsonReader) literal(n *Node) *Node {
	length := strings.IndexAny(r.text[r.at:], ",]} \t\r\n")
	if length < 0 {
		length = len(r.text) - r.at
	}
	token := r.advance(length)
	n.Plain = true
	if s, ok := pythonFloats[token]; ok && r.dialect == Ansible {
		n.Scalar = s
		return n
	}
	isWord := token == "true" || token == "false" || token == "null"
	if token == "" || !isWord && !isSmallDecimal(token) && !jsonNumber.MatchString(token) {
		return nil
	}
	numbers := Core12 // of which JSON's are a subset
	if r.dialect == Kubernetes {
		numbers = Kubernetes
	}
	s, err := resolve(token, numbers)
	if err != nil {
		return nil
	}
	n.Scalar = s
	return n
}
