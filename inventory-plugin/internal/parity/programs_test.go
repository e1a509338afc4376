package parity

import "testing"

// printing returns a script that prints listing for --list, and a variable for --host.
func printing(listing string) string {
	return "#!/bin/sh\nif [ \"$1\" = --host ]; then echo \"{\\\"asked\\\": \\\"$2 {{ x }}\\\"}\"; exit; fi\ncat <<'END'\n" + listing + "\nEND\n"
}

func TestScriptsAsSources(t *testing.T) {
	s := newSuite(t)
	const meta = `"_meta": {"hostvars": {}}`
	for _, listing := range []string{
		`{}`,
		`{"g": ["a", "b:22", "w[1:2]"], "n": {"hosts": [], "other": 1}}`,
		`{"e": {}, "f": {"x": 1, "t": "{{ y }}", "l": ["s"]}, ` + meta + `}`,
		`{"g": {"hosts": ["a", "old"], "vars": {"ansible_group_priority": 3, "u": {"__ansible_unsafe": "{{x}}"}, "f": 1e3, "n": NaN}, "children": ["k"]},
		  "_meta": {"profile": "inventory_legacy", "hostvars": {"a": {"t": "{{ y }}", "e": "\ud83d\ude00", "big": 123456789012345678901234567890}, "old": {"v": 2}, "nowhere": null}}}`,
		`{"all": {"hosts": ["a"], "children": ["z", "g"]}, "g": {"hosts": ["b"]}, "ungrouped": {"hosts": ["b", "c"]}, ` + meta + `}`,
		`{"g": {"children": {"k": null}}, "g2": {"hosts": ["a"]}, "g2": {"hosts": ["b"]}, ` + meta + `}`,
		`{"g": {"hosts": ["a", "g"]}, "_meta": {"hostvars": {"g": {"x": 1}}}}`,
	} {
		inv := s.with(files{"d/a.ini": "[g]\nold v=1", "d/m.sh": printing(listing), "d/z.ini": "[late]\nold", "d/group_vars/g.yml": "f: file"})
		inv.same("-i", "../d", "--list")
		inv.same("-i", "../d/m.sh", "--list", "--export")
	}
	for listing, message := range map[string]string{
		`{"g": {"hosts": "a"}}`:                            "g.hosts is a string; expected a list of names",
		`{"g": {"hosts": [1]}}`:                            "item 1 of g.hosts",
		`{"g": {"vars": null}}`:                            "g.vars is null",
		`{"g": null}`:                                      "g is null",
		`{"g": ["a"], "_meta": {}}`:                        "_meta has no hostvars",
		`{"g": ["a"], "_meta": {"hostvars": {"a": null}}}`: "the variables of host a are no mapping",
		`g: {hosts: [a]}`:                                  "not one JSON object",
		"Logging in\n{}":                                   "messages belong on stderr",
		``:                                                 "it printed nothing",
	} {
		s.with(files{"s": printing(listing)}).refused(message, "-i", "../s", "--list")
	}
	s.with(files{"s": "#!/bin/sh\necho no token >&2\nexit 3"}).refused("no token\nensure-inventory: ../s: `", "-i", "../s", "--list")
	s.with(files{"s": "#!/no/such/python\nimport os"}).refused("cannot be run", "-i", "../s", "--list")
	s.run()
}

func TestPluginsAsSources(t *testing.T) {
	s := newSuite(t)
	inv := s.with(files{
		"d/1.ini":              "[all]\nz\n[web]\nw2 role=db\nw1 role=app n=1\n[empty]\n[web:vars]\nansible_group_priority=4\nx=1",
		"d/2.toml":             "[t.hosts.t1]\nrole='db'\nwhen=1979-05-27T07:32:00Z\n[t.vars]\ntemplate='{{ x }}'",
		"d/3.yml":              "plugin: constructed\ncompose:\n  n: n + 1\n  s: inventory_hostname ~ '{{'\nkeyed_groups: [{key: role, prefix: role}]",
		"d/4.ini":              "[late:children]\nrole_db\n[role_app:vars]\nx=2\n[web]\nw2 s=later",
		"d/group_vars/all.yml": "x: all", "d/group_vars/role_db.yml": "role: outranked\ny: 1", "d/host_vars/w1.yml": "n: file",
	})
	inv.same("-i", "../d", "--list")
	inv.same("-i", "../d", "--list", "--export", "--limit", "all[0],role_db")
	inv.same("-i", "../d", "--graph")
	s.with(files{"a.yml": "plugin: no.such.plugin"}).refused("../a.yml: `ansible-inventory --list --export` failed", "-i", "../a.yml", "--list")
	s.run()
}
