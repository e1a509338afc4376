package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// Parse reads a manifest from text: YAML or JSON, with any number of documents
// and lists. The objects keep their order. file labels them and any error.
//
// A manifest with a fault, or without objects, is an error as a whole.
func Parse(file string, text []byte) ([]Object, error) {
	objects, err := decode(file, text)
	if err == nil && len(objects) == 0 {
		err = noObjectsError(file)
	}
	if err := errors.Join(err, checkObjects(objects)); err != nil {
		return nil, err
	}
	return objects, nil
}

// Read is [Parse] for files and folders. A folder gives its .yaml, .yml and
// .json files in order of name, at any depth, less what starts with a dot.
func Read(paths ...string) ([]Object, error) {
	if len(paths) == 0 {
		return nil, errors.New("no file or folder is given")
	}
	if slices.ContainsFunc(paths, isContent) {
		return nil, errors.New("a path is expected, but the text of a manifest is given")
	}
	var reader reader
	for _, path := range paths {
		objects, problems := len(reader.objects), len(reader.problems)
		reader.read(expandHome(path), nil)
		if len(reader.objects) == objects && len(reader.problems) == problems {
			reader.problems = append(reader.problems, noObjectsError(path))
		}
	}
	if err := errors.Join(joinErrors(reader.problems), checkObjects(reader.objects)); err != nil {
		return nil, err
	}
	return reader.objects, nil
}

// isContent reports whether a file's text, plain or in base64, stands in place
// of its path. An error must not repeat that.
func isContent(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, syscall.ENAMETOOLONG) ||
		err != nil && (strings.Contains(strings.TrimSpace(path), "\n") || strings.Contains(path, "apiVersion") || strings.HasPrefix(path, `{"`))
}

func noObjectsError(file string) error {
	return fmt.Errorf("%s has no objects; expected YAML or JSON with apiVersion, kind and metadata.name", file)
}

type reader struct {
	objects  []Object
	problems []error
}

// read follows symlinks; parents are the folders that it is inside of.
func (r *reader) read(path string, parents []fs.FileInfo) {
	info, err := os.Stat(path)
	switch {
	case err != nil: // A broken link may have led to a folder, whose objects would be pruned.
	case len(parents) > 0 && !info.IsDir() && !isManifestName(path):
	case info.IsDir():
		err = r.readFolder(path, info, parents)
	case len(parents) > 0 && !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a regular file", path)
	default:
		err = r.readFile(path)
	}
	if err != nil {
		r.problems = append(r.problems, err)
	}
}

func isManifestName(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

func (r *reader) readFolder(path string, info fs.FileInfo, parents []fs.FileInfo) error {
	if slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
		return fmt.Errorf("%s links to a folder that it is in", path)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			r.read(filepath.Join(path, entry.Name()), append(parents, info))
		}
	}
	return err
}

func (r *reader) readFile(path string) error {
	text, err := input.ReadFile(path, yaml11.MaxSize)
	if err != nil {
		return err
	}
	// A failed generator leaves an empty file, and accepting it would prune
	// what the file held. Commenting objects out is deliberate.
	if len(bytes.TrimSpace(input.Text(text))) == 0 {
		return noObjectsError(path)
	}
	objects, err := decode(path, text)
	r.objects = append(r.objects, objects...)
	return err
}
