package kind

// SourceOf returns the field that names a spec's source, and the patterns with
// which a source.Reader lists it. The field is nil if the spec has no source.
func SourceOf(spec Spec) (path *string, exclude []string) {
	if sourced, ok := spec.(interface{ source() (*string, []string) }); ok {
		path, exclude = sourced.source()
	}
	if path == nil || *path == "" {
		return nil, nil
	}
	return path, exclude
}

// A directory is refused as a file's source, so nothing in it need be read.
func (f *File) source() (*string, []string) { return &f.Source, []string{"*"} }

func (t *Tree) source() (*string, []string) { return &t.Source, t.Exclude }
