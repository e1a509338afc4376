package part

// A Document is a file as one format reads it.
type Document interface {
	// Bytes returns the file with the edits so far. It may verify them, and fail.
	Bytes() ([]byte, error)
}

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
