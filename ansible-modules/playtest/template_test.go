package playtest

import (
	"fmt"
	"os"
	"testing"
)

func TestTemplateRendersAsTheBuiltinDoes(t *testing.T) {
	eachCore(t, func(t *testing.T, c *controller) {
		cases := map[string][2]string{ // the template, and further options
			"variables": {"{{ port }} {{ template_path | basename }} {{ template_destpath | basename }} {{ ansible_managed }}\n{% include 'part.j2' %}\n\n", ""},
			"json":      {`{"port": {{ port }}, "on": true}`, ""},
			"empty":     {"{% if false %}x{% endif %}", ""},
			"nothing":   {"", ""},
			"header":    {"#jinja2: variable_start_string:'<%', variable_end_string:'%>'\n<% port %> {{ port }}\n", ""},
			"blocks":    {"  {% if true %}\né [[ port ]]\n{% endif %}\n", `trim_blocks: false, lstrip_blocks: true, variable_start_string: "[[", variable_end_string: "]]"`},
			"encoded":   {"é\n{{ port }}\n", `newline_sequence: "\r\n", output_encoding: latin-1`},
			"preserved": {"#!/bin/sh\n", "mode: preserve"},
		}
		tasks := "- {ensure.core.dir: {path: builtin}}\n"
		for name, each := range cases {
			c.must(os.Chmod(c.Write("roles/app/templates/"+name+".j2", each[0]), 0o750))
			c.Write("templates/"+name+".j2", "the playbook's, which the role's hides")
			tasks += fmt.Sprintf("- {template: {src: %[1]s.j2, dest: builtin/%[1]s, %[2]s}}\n- {name: %[1]s, ensure.core.template: {src: %[1]s.j2, dest: ours/%[1]s, %[2]s}}\n", name, each[1])
		}
		c.Write("templates/part.j2", "included")
		c.Write("templates/broken.j2", "{{ undefined_name }}")
		c.Write("roles/app/defaults/main.yml", "port: 80")
		c.Write("roles/app/tasks/main.yml", tasks+`
- {name: again, ensure.core.template: {source: json.j2, path: ours/json}}
- {name: check, ensure.core.template: {source: json.j2, path: ours/checked}, check_mode: true, diff: true}
- {name: broken, ensure.core.template: {source: broken.j2, path: ours/json}}
- {name: missing, ensure.core.template: {source: missing.j2, path: ours/json}}
- {name: content, ensure.core.template: {content: x, path: ours/json}}
- {name: absent, ensure.core.template: {path: ours/checked, state: absent}}
`)
		r := c.play("\n- import_role: {name: app}")
		for name := range cases {
			r.want("app : "+name, "changed")
			c.wantFile("ours/"+name, c.Read("builtin/"+name))
			if ours, builtin := c.mode("ours/"+name), c.mode("builtin/"+name); ours != builtin {
				t.Errorf("%s has mode %o, want %o", name, ours, builtin)
			}
		}
		c.wantFile("ours/empty", "")
		r.want("app : again", "ok")
		r.want("app : check", "changed")
		r.wantOutput(`+{"port": 80`)
		r.want("app : broken", "failed").said("undefined_name")
		r.want("app : missing", "failed").said("missing.j2")
		r.want("app : content", "failed").said("use ensure.core.file")
		r.want("app : absent", "ok")
	})
}
