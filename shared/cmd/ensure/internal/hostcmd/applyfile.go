package hostcmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// An applyFile is a batch of specs, and where each was written.
type applyFile struct {
	name  string
	json  bool
	specs kind.List
	nodes []*yaml11.Node
}

func readApplyFile(name string, stdin io.Reader) (*applyFile, error) {
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		stdin = file
	}
	data, err := readInput(stdin, name)
	if err != nil {
		return nil, err
	}
	doc, err := yaml11.LoadCore12WithMerges(name, data)
	if fault, ok := errors.AsType[*yaml11.Error](err); ok && strings.Contains(fault.Message, "anchor") {
		fault.Message = "an alias names no anchor; quote text that starts with *" // the name may be a password
	}
	if err != nil {
		return nil, err
	}
	f := &applyFile{name: name, json: doc.JSON}
	if err := f.checkShape(doc); err != nil {
		return nil, err
	}
	var errs []error
	for _, node := range doc.Root.Get("resources").Items {
		spec, err := f.decode(node)
		f.specs, f.nodes, errs = append(f.specs, spec), append(f.nodes, node), append(errs, err)
	}
	return f, errors.Join(errs...)
}

func (f *applyFile) errorAt(node *yaml11.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", f.name, max(node.Line, 1), fmt.Errorf(format, args...))
}

func (f *applyFile) checkShape(doc yaml11.Document) error {
	if len(doc.Duplicates) > 0 {
		return f.errorAt(doc.Duplicates[0].Second, "%v", doc.Duplicates[0])
	}
	for _, pair := range doc.Root.Pairs {
		if pair.Name != "resources" {
			return f.errorAt(pair.Key, `unknown key %q; an apply file has only "resources"`, pair.Key.Text)
		}
	}
	if list := doc.Root.Get("resources"); list == nil || list.Kind != yaml11.Sequence {
		return f.errorAt(doc.Root, `expected "resources:" and a list, such as [{kind: dir, path: /srv/app}]`)
	}
	return nil
}

func (f *applyFile) decode(node *yaml11.Node) (kind.Spec, error) {
	if node.Kind != yaml11.Mapping {
		return nil, f.errorAt(node, "expected a resource, such as {kind: dir, path: /srv/app}")
	}
	values, err := f.optionValues(node)
	if err != nil {
		return nil, err
	}
	spec, err := kind.Decode(values)
	if err != nil {
		if node.Get("kind") == nil {
			return nil, f.errorAt(node, "%w", err)
		}
		return nil, mapErrors(err, func(err error) error {
			at := node
			if fault, ok := errors.AsType[*option.Error](err); ok && node.Get(fault.Option) != nil {
				at = node.Get(fault.Option)
			}
			return f.errorAt(at, "%w", err)
		})
	}
	if path, _ := kind.SourceOf(spec); path != nil {
		*path = f.beside(*path)
	}
	return spec, nil
}

func (f *applyFile) beside(source string) string {
	if source == "" || filepath.IsAbs(source) || strings.HasPrefix(source, "~") || filepath.Dir(f.name) == "." {
		return source
	}
	return filepath.Dir(f.name) + "/" + source
}

// locate puts the file and line before each fault of a resource.
func (f *applyFile) locate(err error) error {
	return mapErrors(err, func(err error) error {
		if fault, ok := errors.AsType[*engine.ResourceError](err); ok {
			return f.errorAt(f.nodes[fault.Index], "%w", err)
		}
		return err
	})
}

// mapErrors applies change to each of the errors that err joins.
func mapErrors(err error, change func(error) error) error {
	errs := option.Split(err)
	for i, one := range errs {
		errs[i] = change(one)
	}
	return errors.Join(errs...)
}
