package hosttask

import (
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// templateOptions describes ensure.core.template, which the binary sees as a
// file: the action plugin renders the source and sends the bytes.
func templateOptions() option.Set {
	set := slices.DeleteFunc(Options("file"), func(o option.Option) bool {
		return slices.Contains([]string{"content", "content_base64", "remote_src", "source"}, o.Name)
	})
	set = append(set, option.Set{
		{Name: "source", Aliases: []string{"src"}, Doc: "The Jinja template, on the controller. Required unless the file is to be absent."},
		{Name: "trim_blocks", Field: new(bool), Doc: "Drop the line end that follows a block tag. True by default."},
		{Name: "lstrip_blocks", Field: new(bool), Doc: "Drop the indentation before a block tag."},
		{Name: "newline_sequence", Doc: "The line end of the result: `\\n` (the default), `\\r\\n` or `\\r`."},
		{Name: "output_encoding", Doc: "The encoding of the result. The default is `utf-8`."},
	}...)
	for tag, delimiters := range map[string]string{"block": "{% %}", "variable": "{{ }}", "comment": "{# #}"} {
		start, end, _ := strings.Cut(delimiters, " ")
		set = append(set,
			option.Option{Name: tag + "_start_string", Doc: "What starts a " + tag + ", in place of `" + start + "`."},
			option.Option{Name: tag + "_end_string", Doc: "What ends a " + tag + ", in place of `" + end + "`."})
	}
	return set
}
