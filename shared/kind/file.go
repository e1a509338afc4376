package kind

import (
	"encoding/base64"
	"errors"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// File holds when the file has exactly these bytes. It has one of Content,
// ContentBase64 and Source.
type File struct {
	Common
	Attrs
	Write
	Content       *string
	ContentBase64 *string
	Source        string
	CreateOnly    bool
	// Follow is true when nil.
	Follow    *bool
	Force     bool
	Recursive bool
}

func (*File) Kind() string { return "file" }

func (f *File) Options() option.Set {
	attrs := attrOptions(&f.Attrs)
	attrs[0].Doc += " `preserve` is the mode of `source`."
	return pathOptions(&f.Common, "The file. Missing parents are created.", option.Set{
		{Name: "content", Field: &f.Content, Doc: "The file's text."},
		{Name: "content_base64", Field: &f.ContentBase64, Doc: "The file's bytes, in base64."},
		{Name: "source", Aliases: []string{"src"}, Field: &f.Source, Doc: "A file to copy the bytes from."},
		{Name: "create_only", Field: &f.CreateOnly, Doc: "Write the file only if it is missing. One that exists keeps its bytes, and gets the mode and owners."},
		{Name: "follow", Field: &f.Follow, Doc: "Write through a symlink at the path. True by default; when false, the file replaces the link."},
		{Name: "force", Field: &f.Force, Doc: "When removing, remove the path whatever its type. A directory that is not empty also needs `recursive`."},
		recursiveOption(&f.Recursive),
	}, attrs, writeOptions(&f.Write))
}

// Bytes returns what Content or ContentBase64 holds.
func (f *File) Bytes() ([]byte, error) {
	switch {
	case f.Content != nil:
		return []byte(*f.Content), nil
	case f.ContentBase64 == nil:
		return nil, nil
	}
	data, err := base64.StdEncoding.DecodeString(*f.ContentBase64)
	if err != nil {
		return nil, &option.Error{Option: "content_base64", Err: err}
	}
	return data, nil
}

func (f *File) check() error {
	_, err := f.Bytes()
	given := 0
	for _, isGiven := range []bool{f.Content != nil, f.ContentBase64 != nil, f.Source != ""} {
		if isGiven {
			given++
		}
	}
	switch {
	case given > 1 || given == 0 && f.Wanted():
		err = fault("content", "give exactly one of {content}, {content_base64} and {source}")
	case f.Force && f.Wanted():
		err = fault("force", "only applies to a removal; content that differs is always replaced, unless you {set create_only}")
	case f.Mode == Preserve && f.Source == "" && f.Wanted():
		err = fault("mode", `"preserve" needs {source}`)
	}
	return errors.Join(checkFilePath(f.Path), err, checkModeOfCopy("mode", f.Mode), checkWrite(&f.Write))
}
