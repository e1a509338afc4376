package kind

import "context"

// An Editor is a kind that owns one setting in a file. Its methods are pure:
// bytes in, bytes out. The engine adds reading, safe writing, check mode,
// diffs, claims, locks, drift and revert.
//
// After Set, Get returns that value, and Set with it changes nothing. After
// Remove, Get finds nothing. Both leave every other setting as it was. A
// missing file is empty content. Errors never quote a value or the content.
type Editor interface {
	// Locate checks a resource's options and says which setting they name.
	// When removing, no value need be given.
	Locate(options map[string]any, removing bool) (Setting, error)
	Get(content []byte, at Address) (value string, found bool, err error)
	Set(content []byte, at Address, value string) ([]byte, error)
	Remove(content []byte, at Address) ([]byte, error)
}

// An Address holds what an Editor needs to find a setting. It is recorded in
// clear.
type Address map[string]string

// A Setting is a place in a file, and the value that belongs there.
type Setting struct {
	// Key names the place for people and for claims. Two resources have the
	// same key exactly when they mean the same place.
	Key     string
	Address Address
	// Value may be a secret. Only its digest is recorded.
	Value string
}

// Plugins finds the Editor of a kind that is not built in.
type Plugins interface {
	// Editor returns an error that wraps fs.ErrNotExist when there is no such
	// plugin. It and the Editor may be used concurrently.
	Editor(ctx context.Context, name string) (Editor, error)
}
