package fields

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Declared is a compact list of the fields that a manifest gave an object: a short
// hash of each path, and no value. managedFields cannot serve for that, since
// whoever edits a field becomes its only owner. The form is stored in clusters.
type Declared string

const hashLength = 6

// DeclaredIn lists those of the known fields that a declaration has.
func DeclaredIn(declaration map[string]any, known *fieldpath.Set) Declared {
	var hashes []string
	for path := range known.All() {
		if Has(declaration, path) {
			hashes = append(hashes, hash(path))
		}
	}
	slices.Sort(hashes)
	return Declared(strings.Join(hashes, ""))
}

// Has reports whether the path is in the list.
func (d Declared) Has(path fieldpath.Path) bool {
	wanted := hash(path)
	for rest := string(d); len(rest) >= hashLength; rest = rest[hashLength:] {
		if rest[:hashLength] == wanted {
			return true
		}
	}
	return false
}

// Within returns as much of the list as fits in a number of bytes.
func (d Declared) Within(size int) Declared {
	return d[:min(len(d), max(size, 0)/hashLength*hashLength)]
}

func hash(path fieldpath.Path) string {
	sum := sha256.Sum256([]byte(Format(path)))
	return base64.RawURLEncoding.EncodeToString(sum[:])[:hashLength]
}
