package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/redact"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// decode returns the objects of a stream, unchecked, and the faults of its documents.
func decode(file string, text []byte) ([]Object, error) {
	d := decoder{file: file}
	// kubectl ends every line, so a block scalar at the end of a file has its final newline.
	text = input.Text(text)
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	documents, err := yaml11.Load(file, text, yaml11.Kubernetes)
	if err != nil {
		return nil, d.explain(err, text)
	}
	for _, document := range documents {
		d.document++
		d.addDocument(document)
	}
	return d.objects, joinErrors(d.problems)
}

type decoder struct {
	file     string
	document int
	objects  []Object
	problems []error
}

func (d *decoder) source(line int) Source {
	return Source{File: d.file, Document: d.document, Line: line}
}

func (d *decoder) fail(node *yaml11.Node, format string, args ...any) {
	d.problems = append(d.problems, fmt.Errorf("%s: %s", d.source(node.Line), fmt.Sprintf(format, args...)))
}

var (
	documentStart = regexp.MustCompile(`(?m)^---(\s|$)`)
	// An unquoted password that starts with * is read as an alias.
	quotedInput = regexp.MustCompile(`(alias \*|unknown anchor |cannot read )(".*"|[^\s:;]+)`)
)

// explain adds the document to an error of the loader, and takes the input's text out of it.
func (d *decoder) explain(err error, text []byte) error {
	fault, ok := errors.AsType[*yaml11.Error](err)
	if !ok {
		return fmt.Errorf("%s: %w", d.file, err)
	}
	lines := bytes.SplitAfterN(text, []byte("\n"), fault.Line+1)
	upToFault := bytes.Join(lines[:min(fault.Line, len(lines))], nil)
	d.document++
	if starts := documentStart.FindAllIndex(upToFault, -1); len(starts) > 0 {
		earlier, err := yaml11.Load(d.file, text[:starts[len(starts)-1][0]], yaml11.Kubernetes)
		if err != nil {
			d.document += len(starts) - 1
		}
		d.document += len(earlier)
	}
	return fmt.Errorf("%s: %s", d.source(fault.Line), quotedInput.ReplaceAllString(fault.Message, "$1"+redact.Hidden))
}

func (d *decoder) addDocument(document yaml11.Document) {
	for _, duplicate := range document.Duplicates {
		hint := ""
		if name := duplicate.Second.Text; name == "apiVersion" || name == "kind" {
			hint = "; is a --- missing between two objects?"
		}
		d.fail(duplicate.Second, "%s%s", duplicate, hint)
		if hint != "" {
			break // Every other key of the two objects would follow.
		}
	}
	if len(document.Duplicates) == 0 && document.Root.Kind != yaml11.Null {
		d.add(document.Root, nil)
	}
}

// add takes an object or a list of them. list is the typed list that holds node, or nil.
func (d *decoder) add(node, list *yaml11.Node) {
	items := node.Get("items")
	switch {
	case node.Kind == yaml11.Sequence && list == nil:
		items = node
	case node.Kind != yaml11.Mapping:
		d.fail(node, "expected a Kubernetes object, but found a value of type %s", node.Kind)
		return
	case !isList(node):
		d.addObject(node, list)
		return
	case items.Kind != yaml11.Sequence && items.Kind != yaml11.Null:
		d.fail(items, "items is a value of type %s; expected a list of objects", items.Kind)
	}
	for _, item := range items.Items {
		d.add(item, node)
	}
}

// isList tells a list from a custom resource, which may also have items and a
// kind that ends in List, but has a name.
func isList(node *yaml11.Node) bool {
	kind, name := textOf(node.Get("kind")), textOf(node.Get("metadata").Get("name"))
	return node.Get("items") != nil && (kind == "List" || strings.HasSuffix(kind, "List") && name == "")
}

func (d *decoder) addObject(node, list *yaml11.Node) {
	content, _ := d.value(node).(map[string]any)
	// The server leaves the kind out of the items of a ConfigMapList and its like.
	if kind := strings.TrimSuffix(textOf(list.Get("kind")), "List"); kind != "" && content["kind"] == nil && content["apiVersion"] == nil {
		content["kind"], content["apiVersion"] = kind, textOf(list.Get("apiVersion"))
	}
	fields.StripServerSet(content)
	d.objects = append(d.objects, Object{Source: d.source(node.Line), Content: content})
}

var knownTag = regexp.MustCompile(`^(!|!!(binary|bool|float|int|map|null|seq|str|timestamp))$`)

func (d *decoder) value(node *yaml11.Node) any {
	if node.Tag != "" && !knownTag.MatchString(node.Tag) {
		d.fail(node, "a value starts with !, which makes it a YAML tag that Kubernetes would drop; put it in quotes if it is text")
	}
	switch node.Kind {
	case yaml11.Mapping:
		entries := make(map[string]any, len(node.Pairs))
		for _, pair := range node.Pairs {
			entries[pair.Name] = d.value(pair.Value)
		}
		return entries
	case yaml11.Sequence:
		items := make([]any, len(node.Items))
		for i, item := range node.Items {
			items[i] = d.value(item)
		}
		return items
	}
	value := node.Scalar.Value()
	if huge, ok := value.(*big.Int); ok {
		value, _ = huge.Float64() // As the server would read it.
	}
	return value
}

func textOf(node *yaml11.Node) string {
	if node == nil || node.Kind != yaml11.String {
		return ""
	}
	return node.Text
}
