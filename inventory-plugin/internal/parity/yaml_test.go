package parity

import (
	"strings"
	"testing"
)

const richYAML = `all:
  vars: {av: 1}
  hosts: {top: {x: 1}, bare: }
  children:
    web:
      vars: {ansible_group_priority: 3, gv: &list [1, "a", {k: null, 2: "it's"}], again: *list, e: {}, l: []}
      hosts:
        w[1:2]:2222:
          s: "é <&> \x7f \u200b \U0001F600 \x01 \t"
          u: !unsafe "plain"
          ul: !unsafe [a, {k: b}, 1]
          retyped: [!unsafe "0300", !unsafe yes]
          dates: [2020-01-01, 2001-12-14 21:59:43.10 -5, 2001-12-14 21:59:43, 2001-12-14T21:59:00Z, 2001-12-14 01:00:00 +2]
          k: {1: a, 10: b, 2: c, off: x, null: y, 1.5: z, b: 1}
          numeric: {10: a, 9: b}
          f: [1.0e+16, .inf, -.inf, .nan, 1.0e-5, 1.10, 0755, 22:22, 123456789012345678901234567890]
          lines: ["a\nb\n", "\n\na", "a \nb", "a\n b"]
          quoting: ["it's", 'a"b', "it's \"", "", "yes", "1", " a", "a ", "a: b", "a:", "- a", "-a", "a #b", "~", "1e3", "{{ x }}", "=", "<<", "---", "? a", ":a"]
          long:
            - aaaaaaaaaaaaaaaaaaaaaa bbbbbbbbbbbbbbbbbbbbbbbbbbbbb cccccccccccccccccccccccccc ddddddddddddddddddddd eeeeeeeeeeee
            - "{{ aaaaaaaaaaaaaaaaaaa 'bbbbbbbbbbbbbbbbbbbbbbbbbbb' cccccccccccccccccccccccccc  dddddddddddddddddddd eeeeeeeeeeee }}"
            - "\taaaaaaaaaaaaaaaaaaaaa bbbbbbbbbbbbbbbbbbbbbbbbbbbb cccccccccccccccccccccccccc  dddddddddddddddddddd eeeeeeeeeeee"
          nested: [[1, [2]], {a: [1], b: {c: []}}, {"x\ny": [1]}]
      children: {sub: {hosts: {w1: , s1: }}, empty: }
    db: {hosts: {w1: , d1: {z: 1}}, children: {sub: }}
    onlyvars: {vars: {a: 1}}
`

func TestEveryOutput(t *testing.T) {
	s := newSuite(t)
	inv := s.with(files{"hosts.yml": richYAML, "group_vars/db.yml": "from: db", "cwd/host_vars/d1": "cwd: 1", "cwd/group_vars/db": "cwd_group: 1"})
	for _, line := range []string{
		"--list", "--list --export", "--list --yaml", "--list -y --export", "--list --limit d1", "--list -l d1 --yaml", "--list --limit nope",
		"--host w1", "--host w1 --export", "--host w2 --yaml", "--host bare --export", "--host bare --export --yaml", "--host to* --limit w1",
		"--graph", "--graph sub", "--graph --limit d1", "--graph --vars", "--graph --vars --export db", "--graph --vars --playbook-dir . db",
	} {
		inv.same(append([]string{"-i", "../hosts.yml"}, strings.Fields(line)...)...)
	}
	inv.refused("web stands for 3 hosts", "-i", "../hosts.yml", "--host", "web")
	inv.refused("there is no group wbe (did you mean web?)", "-i", "../hosts.yml", "--graph", "wbe")
	inv.refused("exactly one of", "-i", "../hosts.yml", "--list", "--graph")
	s.with(files{"empty": ""}).same("-i", "../empty", "--list", "--yaml")
	s.run()
}

func TestYAMLStructure(t *testing.T) {
	s := newSuite(t)
	for _, text := range []string{
		"g:", "# c", "[web]\nini_text_works", "\ufeffg: {hosts: {h: }}",
		"g: {hosts: h, children: c, vars: x}",
		"g: {hosts: , vars: , children: }",
		"g: {foo: 1, host: {k: }, hosts: {h: '', j: [], 'a b': , 'l:': }}",
		"g: {vars: {1: a, a-b: c}, hosts: {h: {1: a, u: !unsafe '{{ x }}'}}}",
		"g: {hosts: {h: {d: {a: 1}}}}\nk: {hosts: {h: {d: {b: 1}}}}",
		"a: {children: {b: {children: {c: }}}}\nall: {children: {z: , c: }}",
		`"a b": {hosts: {"[a:c]:22": , "[1:3]:22": , "[1::]:2": , "h[ 1:2]": , "::": }}`,
		"g: {hosts: {h: }, hosts: {k: }}",
		"g: {vars: &v {x: 1, y: 1}}\nk: {vars: {y: 2, <<: *v}}",
		`{"g": {"hosts": {"h": {"a": {"__ansible_unsafe": "y"}, "v": {"__ansible_vault": "$ANSIBLE_VAULT;1.1;AES256\n31\n"}, "c": 1e3}}}}`,
	} {
		s.with(files{"hosts.yml": text}).same("-i", "../hosts.yml", "--list", "--export")
	}
	for text, message := range map[string]string{
		"g: 1":                       "1: group g is an integer",
		"g:\n  hosts: [a]":           "2: hosts of group g is a list",
		"g:\n  hosts:\n    h: 1":     "3: host h is an integer",
		"g:\n  hosts:\n    1234:":    "3: the name of this host is an integer",
		"g:\n  hosts:\n    10:22:":   "3: the name of this host is an integer",
		"g:\nno:":                    "2: the name of this group is a boolean",
		"2024:":                      "1: the name of this group is an integer",
		"g:\n  hosts: {'[::1]': }":   "2: bad range",
		"g:\n  vars:\n   x: {{ y }}": "3:",
		"g:\n  children:\n    g:":    "3: groups form a cycle",
	} {
		s.with(files{"hosts.yml": text}).refused("../hosts.yml:"+message, "-i", "../hosts.yml", "--list")
	}
	s.with(files{"hosts.txt": "g:\n  hosts:"}).refused("give it the extension .yml", "-i", "../hosts.txt", "--list")
	s.run()
}
