package parity

import (
	"fmt"
	"strings"
	"testing"
)

// Values that both a host line and [group:vars] accept.
var iniValues = []string{
	`1`, `"1"`, `"'1'"`, `0300`, `00`, `0o300`, `0x1F`, `0b11`, `1_000`, `1.10`, `1e3`, `01.5`, `12e03456`, `True`, `None`,
	`true`, `yes`, `FALSE`, `null`, `3:25:45`, `2020-01-01`, `1.2.3`, `1,2`, `a#b`, `a #b`, `1 # c`, `["a","b"]`, `'["a","b"]'`,
	`'{"a":true}'`, `C:\new\tmp`, `"C:\new\tmp"`, `"C:\Users\x"`, `1+2j`, `...`, `123456789012345678901234567890`,
	``, `=`, `-1`, `--1`, `+1.5`, `-0`, `-0.0`, `1.`, `.5`, `1_`, `1__0`, `0_0`, `0_1`, `0x`, `1e`, `1.e1`, `1e16`, `1e-5`, `0.0001`,
	`1j`, `-1j`, `1.5-2j`, `1+2`, `-True`, `Trueish`, `(1)`, `()`, `(1,)`, `1,`, `-(1)`, `set()`, `{1:2}`, `{3,1,2,1}`, `{1:1,True:2,1.0:3}`,
	`[[1],{2:[None]}]`, `[1,,]`, `[1`, `[1j,...]`, `"b'x'"`, `"f'x'"`, `"r'\n'"`, `"u'x'"`, `"'a' b'c'"`, `'"""a"b"""'`, `' 1'`, `'- 1'`,
	`"'\N{BULLET}\x41\101\u00e9\U0001F600\q'"`, `'\x41\u00e9'`, `'\N{NO SUCH}'`, `"x\"y\\z\$"`, `b"c"'d'`, `é<&>`, `"{{ x }}"`, `{None:1,1.5:2}`,
}

func TestINIValues(t *testing.T) {
	s := newSuite(t)
	var hosts, vars strings.Builder
	for i, text := range iniValues {
		fmt.Fprintf(&hosts, "h%d v=%s\n", i, text)
	}
	for i, text := range append([]string{`a ; c`, `"a" "b"`, `{{ x }}`, `it's`, `[1, 2] # c`, `{"a": {"b": (1, 2)}}`}, iniValues...) {
		fmt.Fprintf(&vars, "v%d = %s\n", i, text)
	}
	inv := s.with(files{"hosts": hosts.String() + "[g]\nh\n[g:vars]\n" + vars.String()})
	inv.same("-i", "../hosts", "--list")
	inv.same("-i", "../hosts", "--graph", "--vars")
	inv.same("-i", "../hosts", "--host", "h", "--yaml")
	s.run()
}

func TestINIStructure(t *testing.T) {
	s := newSuite(t)
	for _, text := range []string{
		"", "# only a comment",
		"; c\n[g] # c\nh\r\n[k:hosts]#c\rj\fl\u2028m",
		"[g]\nw[01:03]\nx[1:10:4]\ny[:2]\nz[y:B]\ne[3:1]\nu[1:2][a:b]\n[a:b]x\nn[-1:1]\nj[3:1:-1]\np[1:02]\n10.0.0.[1:2]:35",
		"h:22\nh:23\nk\nk:24\nz:0\nbig:99999999\no:022\nv:22 ansible_port=1\nh_:22\nu@h:22\nw[:1]:22\n-a:26\na.b.:27\né:30\nr:abc\nq[a:c:2]:4",
		"2001:db8::1\n2001:db8::1:22\n[2001:db8::2]:22\n[2001:db8::[a:b]]:22\n[h1]:22\n[::]:2\n::ffff:1.2.3.4\nfe80::1%eth0",
		"\"a b\" x=1\nh] =1 a.b=2\nk\u00a0x=1 y=2",
		"h x=1\n[h]\nk\n[g]\nh:22 y=2\nungrouped z=3",
		"[web-1]\nh\n[a[b]\nh\n[1,2]",
		"[all]\nh\n[ungrouped]\nu\nv\n[g]\nv",
		"[p:children]\nc\nz # c\n[z]\nh\n[c:vars]\nx=1\n[c]\nh",
		"[all:children]\nz\nb\n[a]\n[b]\n[z]\n[c:children]\nz",
		"[b:vars]\nx=1\n a b = c d \n[a]=1\n[a]\nh\n[b]\nh",
		"h\n[a:children]\nungrouped", "[ungrouped:children]\na\n[a]\nh\n[ungrouped:vars]\ny=1",
		"[a]\nh\n[b]\nh\n[a:vars]\nx=a\nansible_group_priority=\"5\"\n[b:vars]\nx=b\nansible_group_priority=2.7",
		"h groups=1 inventory_dir=1 omit=1 ansible_async_path=1 ansible_group_priority=3 role_uuid=1 ansible_check_mode=1",
		"h p=123#456 r=x",
	} {
		inv := s.with(files{"hosts.ini": text})
		inv.same("-i", "../hosts.ini", "--list")
		if strings.Contains(text, "=") {
			inv.same("-i", "../hosts.ini", "--list", "--export")
		}
	}
	s.run()
}

// Enough hosts for many batches of output, of which the first hold no variables.
func TestManyHosts(t *testing.T) {
	s := newSuite(t)
	s.with(files{"hosts.ini": "a[001:150]\n[g]\nh[1:400] x=[1]\n[g:vars]\ny=2"}).same("-i", "../hosts.ini", "--list")
	s.run()
}

func TestBrokenINIFailsWithItsLine(t *testing.T) {
	s := newSuite(t)
	for line, message := range map[string]string{
		"h v=a ; c":       "word 2 after host h is not name=value",
		`h v="a" "b"`:     "word 2 after host h",
		"h v={{ x }}":     "word 2 after host h",
		"h v={{1}}":       "v: a list, set or mapping cannot be a key",
		"h v=it's":        "a quote (') is never closed",
		`h v=a\`:          "the line ends in a backslash",
		`""`:              "a host name is empty",
		"h:":              `"h:" is no host name`,
		"---":             `"---" is no host name`,
		"2001:db8::":      `"2001:db8::" is no host name`,
		"[2001:db8::1]":   "expected a section",
		"h[c:a]":          `bad range in host "h[c:a]": letters must run forwards`,
		"h[01:100]":       `bad range in host "h[01:100]": with a leading zero`,
		"h[1-3]":          `bad range in host "h[1-3]": expected [first:last]`,
		"h[1:3:0]":        `bad range in host "h[1:3:0]": the step`,
		"h[a:1]":          `bad range in host "h[a:1]": expected two numbers`,
		"h[":              `bad range in host "h[": its brackets`,
		"[ g ]":           "expected a section",
		"[k] ; c":         "a comment after a section starts with #",
		"[g:var]":         "section [g:var] has an unknown type; expected hosts, vars or children (did you mean vars?)",
		"[gg:vars]":       "group gg is never declared",
		"[g:children]\nk": "4: group k is never declared",
		"[g:children]\ng": "4: groups form a cycle: g > g",

		"[g:children]\nall":                   "4: group all holds every group",
		"[g:children]\na b":                   "4: expected one group name",
		"[g:vars]\nx":                         "4: expected name=value",
		"[g:vars]\nansible_group_priority=x":  "4: ansible_group_priority of group g is a string",
		"[g:children]\nk\n[k:children]\ng\n":  "4: groups form a cycle: g > k > g",
		"[g:vars]\nv={{1}}":                   "4: v: a list, set or mapping",
		"[g:vars]\nv={'secret': 1, [1]: 2}\n": "4: v: a list, set or mapping",
	} {
		if !strings.HasPrefix(message, "4: ") {
			message = "3: " + message
		}
		s.with(files{"hosts.ini": "[g]\nfine\n" + line}).refused("../hosts.ini:"+message, "-i", "../hosts.ini", "--list")
	}
	s.run()
}
