package part

import "maps"

// A Document is a file as one format reads it.
type Document interface {
	// Bytes returns the file with the edits so far. It may verify them, and fail.
	Bytes() ([]byte, error)
}

// A Reparser is a Document whose Bytes parses its own result, and goes on from that.
type Reparser interface{ Reparses() }

// A File is content that is parsed once, however many editors work on it. It is
// not for concurrent use.
type File struct {
	// Secret forbids quoting the text.
	Secret bool
	// Wrote, if set, reports whether ensure wrote the text that has this digest.
	Wrote func(digest string) bool
	// Made holds, by key, the Edit.Made of each claim on the file that has one.
	Made map[string]string

	load      func() ([]byte, error)
	documents map[string]Document
	// faults say why the content does not parse, by format.
	faults map[string]error
	// edited is the document that is ahead of load, if one is.
	edited Document
}

// Open returns a file that calls load whenever it needs the bytes.
func Open(load func() ([]byte, error)) *File {
	return &File{load: load, documents: map[string]Document{}, faults: map[string]error{}}
}

// Of returns a file that has these bytes.
func Of(data []byte) *File {
	f := Open(nil)
	f.Replace(data)
	return f
}

// Read returns the file as a format reads it, and parses it only the first time.
// Whoever changes the document calls Edited.
func Read[D Document](f *File, format string, parse func([]byte) (D, error)) (doc D, err error) {
	if known, ok := f.documents[format]; ok {
		return known.(D), nil
	}
	if err := f.faults[format]; err != nil {
		return doc, err
	}
	data, err := f.Bytes()
	if err != nil {
		return doc, err
	}
	doc, err = parse(data)
	f.faults[format] = err
	if err == nil {
		f.documents[format] = doc
	}
	return doc, err
}

// Edited notes that the document of this format has changed, which outdates the others.
func (f *File) Edited(format string) {
	f.edited = f.documents[format]
	clear(f.documents)
	clear(f.faults)
	f.documents[format] = f.edited
}

// Replace gives the file other bytes.
func (f *File) Replace(data []byte) {
	f.load, f.edited = func() ([]byte, error) { return data, nil }, nil
	clear(f.documents)
	clear(f.faults)
}

// Inherit spares f a parse, by taking over each Reparser of a file that has the
// same bytes and is not used again.
func (f *File) Inherit(from *File) {
	maps.DeleteFunc(from.documents, func(_ string, doc Document) bool {
		_, ok := doc.(Reparser)
		return !ok
	})
	maps.Copy(f.documents, from.documents)
}

// Bytes returns the content, which the caller must not change.
func (f *File) Bytes() ([]byte, error) {
	if f.edited == nil {
		return f.load()
	}
	data, err := f.edited.Bytes()
	if err == nil {
		f.load, f.edited = func() ([]byte, error) { return data, nil }, nil
	}
	return data, err
}
