package structured

import (
	"fmt"
	"strings"
	"testing"
)

// edited sets a key to a value in JSON, or removes it if the value is empty.
func edited(t *testing.T, file, text, keyText, valueText string) (string, Change, error) {
	t.Helper()
	format := Detect(file, "")
	d, err := Parse(format, []byte(text))
	if err != nil {
		return "", Change{}, err
	}
	key := must(format.ParseKey(keyText))(t)
	var change Change
	if valueText == "" {
		_, err = d.Remove(key)
	} else {
		change, err = d.Set(key, must(DecodeJSON(valueText))(t))
	}
	return string(must(d.Bytes())(t)), change, err
}

func TestEditsKeepTheFilesStyle(t *testing.T) {
	for _, c := range []struct{ file, text, key, value, want string }{
		{"a.json", "", "a.b", `[1]`, "{\n  \"a\": {\n    \"b\": [\n      1\n    ]\n  }\n}\n"},
		{"a.json", "{\r\n\t\"a\": 1\r\n}", "b.c", `"<"`, "{\r\n\t\"a\": 1,\r\n\t\"b\": {\r\n\t\t\"c\": \"<\"\r\n\t}\r\n}"},
		{"a.json", `{"a":1}`, "b.c", `[1,2]`, `{"a":1,"b":{"c":[1,2]}}`},
		{"a.json", "{\n \"a\": [1, 2]\n}\n", "a", `[3,4]`, "{\n \"a\": [3, 4]\n}\n"},
		{"a.json", `{"m": {"z": 1.0, "y": 2, "x": 3}}`, "m", `{"a":0,"x":4,"z":1}`, `{"m": {"z": 1.0, "x": 4, "a": 0}}`},
		{"a.json", "{\n \"a\": 1,\n \"b\": 2\n}\n", "b", "", "{\n \"a\": 1\n}\n"},

		{"a.yml", "a: 'x'  # why\n", "a", `"y z"`, "a: 'y z'  # why\n"},
		{"a.yml", "a: &free 1\n", "a", `2`, "a: &free 2\n"},
		{"a.yml", "a: no\n", "a", `"no"`, "a: \"no\"\n"},
		{"a.yml", "", "a", `["no","0644","22:22","1e3","y","ok",1e3]`, "a:\n  - \"no\"\n  - \"0644\"\n  - \"22:22\"\n  - \"1e3\"\n  - \"y\"\n  - ok\n  - 1.0e+3\n"},
		{"a.yml", "a:\n    b:\n    - 1\n# end\n", "c.d", `[{"e":1,"f":2}]`, "a:\n    b:\n    - 1\nc:\n    d:\n    - e: 1\n      f: 2\n# end\n"},
		{"a.yml", "a: {} # none\nb: 1\n", "a.c", `1`, "a: # none\n  c: 1\nb: 1\n"},
		{"a.yml", "a:\n- x # first\n# second\n- z\n", "a", `["x","new","z"]`, "a:\n- x # first\n- new\n# second\n- z\n"},
		{"a.yml", "a:\n  # why\n  b: 1\n  c: 2\n", "a", `{"b":3,"c":2}`, "a:\n  # why\n  b: 3\n  c: 2\n"},
		{"a.yml", "a: 1\n", "cert", `"one\ntwo\n"`, "a: 1\ncert: |\n  one\n  two\n"},
		{"a.yml", "a: !vault |\n  x\nb: !Ref c\n", "a", `1`, "a: 1\nb: !Ref c\n"},
		{"a.yml", "a: |\n  x\n   \n", "b", `1`, "a: |\n  x\n   \nb: 1\n"},
		{"a.yml", "{} # none\n", "a", `1`, "{a: 1} # none\n"},
		{"a.yml", "a: # top\n  b: 1\n", "a.b", "", "a: {} # top\n"},

		{"a.toml", "[a]\nb = 'x' # why\n", "a.b", `"y"`, "[a]\nb = 'y' # why\n"},
		{"a.toml", "f = 0.5\n", "f", `1`, "f = 1.0\n"},
		{"a.toml", "# top\n\n[a]\nb=1\n", "version", `2`, "# top\nversion=2\n\n[a]\nb=1\n"},
		{"a.toml", "[p]\n  [p.\"x.y\"]\n    a = 1\n\n[q]\n", `p."x.y".r."docker.io".e`, `["u"]`,
			"[p]\n  [p.\"x.y\"]\n    a = 1\n\n      [p.\"x.y\".r.\"docker.io\"]\n        e = [\"u\"]\n\n[q]\n"},
		{"a.toml", "a.b = 1\nc = 2\n", "a.d", `true`, "a.b = 1\na.d = true\nc = 2\n"},
		{"a.toml", "[a]\nb = 1\n\n[c]\n", "a", "", "[c]\n"},
		{"a.toml", "[[a]]\nb = 1\n", "a", `[{"b":2},{"b":3}]`, "[[a]]\nb = 2\n\n[[a]]\nb = 3\n"},

		{"a.ini", "[a]\nx=1\n[b]\nx=1\n", "b.x", `2`, "[a]\nx=1\n[b]\nx=2\n"},
		{"a.ini", "[a]\nx = 1 ; why\n", "b.y.z", `"v"`, "[a]\nx = 1 ; why\n\n[b]\ny.z = v\n"},
		{"a.ini", "[a]\nx = 1 ; why\n", "a.x", `2`, "[a]\nx = 2 ; why\n"},
		{"a.ini", "[a]\nx =\n  one\n  two>=2\ny = caf\xe9\n", "a.x", `"v"`, "[a]\nx = v\ny = caf\xe9\n"},
		{"a.ini", "[a]\nx = 1\n\n[b]\n# why\ny = 2\n", "b", "", "[a]\nx = 1\n"},
		{"php.ini", "[PHP]\nexpose_php = On\nextension=a\nextension=b\n", "expose_php", `false`, "[PHP]\nexpose_php = Off\nextension=a\nextension=b\n"},
		{"php.ini", "[Date]\ndate.timezone = \"UTC\"\n", "date.timezone", `"Europe/Oslo"`, "[Date]\ndate.timezone = \"Europe/Oslo\"\n"},
		{"php.ini", "[Session]\n;session.save_path =\n", "Session.session.save_path", `"2;/tmp"`, "[Session]\nsession.save_path = \"2;/tmp\"\n;session.save_path =\n"},
		{"php.ini", "[PHP]\nx = 1\n", "x", `"E_ALL & ~E_NOTICE"`, "[PHP]\nx = E_ALL & ~E_NOTICE\n"},
		{"php.ini", "[PATH=/a]\nx = 1\n", "x", `"pa(ss!"`, "x = \"pa(ss!\"\n[PATH=/a]\nx = 1\n"},
		{"a.service", "[Service]\nExecStart=/a \\\n# why\n  -b ; c\nUser=x\n", "Service.ExecStart", `"/d # e"`, "[Service]\nExecStart=/d # e\nUser=x\n"},
		{"a.service.d/o.conf", "", "Service.Restart", `"always"`, "[Service]\nRestart=always\n"},
		{"smb.conf", "[Global]\n   log file = /l\n   LogLevel = 1\n", "global.log level", `2`, "[Global]\n   log file = /l\n   LogLevel = 2\n"},
		{"my.cnf", "!includedir /a\n[mysqld]\nskip-networking\nbind_address = a\n", "mysqld.bind-address", `"b"`, "!includedir /a\n[mysqld]\nskip-networking\nbind_address = b\n"},
		{".git/config", "", "remote.origin.url", `"a#b"`, "[remote \"origin\"]\n\turl = \"a#b\"\n"},
	} {
		if got, _, err := edited(t, c.file, c.text, c.key, c.value); got != c.want || err != nil {
			t.Errorf("%s %q with %s = %s:\ngot  %q, %v\nwant %q", c.file, c.text, c.key, c.value, got, err, c.want)
		}
	}
}

func TestAValueThatMeansTheSameIsNoChange(t *testing.T) {
	for _, c := range []struct{ file, text, value string }{
		{"a.json", `{"a": 1.0}`, `1`},
		{"a.json", `{"a": {"y": "\u0078", "x": [1e3]}}`, `{"x": [1000], "y": "x"}`},
		{"a.yml", `a: 'x'`, `"x"`},
		{"a.yml", `a: [yes, 0x10, ~]`, `[true, 16.0, null]`},
		{"a.yml", "a: >-\n  x\n  y\n", `"x y"`},
		{"a.toml", `a = { b = 1_000, c = '\' }`, `{"b": 1e3, "c": "\\"}`},
		{"a.ini", `a = "x"`, `"x"`},
		{"a.ini", `a = On`, `true`},
		{"a.ini", `a = 1.0`, `1`},
	} {
		if got, change, err := edited(t, c.file, c.text, "a", c.value); got != c.text || change.Replaced || err != nil {
			t.Errorf("%q with %s became %q, %v", c.text, c.value, got, err)
		}
	}
}

func TestRefusalsNameTheLineAndChangeNothing(t *testing.T) {
	const anchors = "a: &x\n  k: 1\nb: *x\nc:\n  <<: *x\nd:\n  <<: *x\n  k: 2\n"
	bomb := "a0: &a0 [1, 1, 1, 1]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ file, text, key, value, want string }{
		{"a.json", "{\n\"a\": 1,\n}", "a", `2`, "line 3: this is not valid JSON"},
		{"a.json", "{\"a\": 1,\n\"a\": 2}", "b", `2`, `line 2: the key "a" is repeated; it is already set on line 1`},
		{"a.json", "{\n\"a\": null}", "a.b", `2`, `line 2: a is a single value, so it has no key "b"`},
		{"a.json", `{"a": [1]}`, "a.0", "", "line 1: a is a list"},
		{"a.json", `[1]`, "a", `1`, "line 1: the document is a list"},
		{"a.json", "\xff\xfe{\x00}\x00", "a", `1`, "line 1: the file holds a NUL byte"},
		{"a.json", `{"l": {"a.io/b": 1}}`, "l.a.io/b", `2`, `write the key as l."a.io/b"`},
		{"a.yml", "a: 1\nb:\n\tc: 2\n", "a", `2`, "line 3: this is not valid YAML"},
		{"a.yml", "a: 1\nb: 1\na: 2\n", "b", `2`, `line 3: the key "a" is repeated`},
		{"a.yml", "a: 1\n---\nb: 1\n", "a", `2`, "line 2: a second YAML document"},
		{"a.yml", anchors, "b.k", `2`, "line 3: b is reached through the alias *x"},
		{"a.yml", anchors, "c.k", `2`, "line 5: c.k is reached through an alias"},
		{"a.yml", anchors, "a.k", `2`, "a has the anchor &x, so a change would also show at its alias on line 3"},
		{"a.yml", anchors, "d.k", "", "line 8: d.k also comes through an alias"},
		{"a.yml", "a: &x [*x]\n", "b", `1`, "line 1: this alias refers to a value that holds it"},
		{"a.yml", "a: 1\nb: 2\rc: 3\n", "b", `1`, "line 2: U+000D ends a line for only some readers"},
		{"a.yml", bomb, "b", `1`, "aliases expand to more than the limit"},
		{"a.toml", "a = 1\nb = \n", "a", `2`, "line 2: this is not valid TOML"},
		{"a.toml", "a = 1\n\na = 2\n", "b", `2`, `line 3: the key "a" is repeated; it is already set on line 1`},
		{"a.toml", "[a]\nb = 1\n", "a", `2`, "line 1: a is written as tables"},
		{"a.toml", "", "a", `[null]`, "holds null"},
		{"a.ini", "[a\nx=1\n", "a.x", `2`, "line 1: this is not valid INI"},
		{"a.ini", "[a]\nx=1\n[a]\nx=2\n", "a.x", `2`, "line 4: a.x is repeated: it is already set on line 2"},
		{"a.ini", "[a]\nx=1\nx=2\n", "a.x", "", "line 3: a.x is repeated"},
		{"a.ini", "[a]\nx=1\n  y=2\n", "a.x", `2`, "line 3: a.x is beside a line that is indented further"},
		{"a.ini", "[a]\nPort=1\n", "a.port", `2`, `line 2: the key is spelled "Port" here`},
		{"a.ini", "[a]\nx=1\n", "a", `2`, "line 1: a is a section"},
		{"a.ini", "net.ipv4.x = 1\n", "net.ipv4.x", `2`, `write the key as "net.ipv4.x"`},
		{"a.ini", "[a]\nx=1\n", "x", `2`, `line 2: "x" is in a section; write the key as a.x`},
		{"a.ini", "[a]\nx=1\n", "x", "", `line 2: "x" is in a section`},
		{"a.service", "[Unit]\n", "Restart", `"no"`, "systemd has no keys outside a section"},
		{"a.ini", "", "a.x", `"a\n[b]"`, "cannot be written"},
	} {
		got, _, err := edited(t, c.file, c.text, c.key, c.value)
		if err == nil || !strings.Contains(err.Error(), c.want) || got != "" && got != c.text {
			t.Errorf("%q with %s = %s:\ngot  %q, %v\nwant %s", c.text, c.key, c.value, got, err, c.want)
		}
	}
}

func TestOnlyANameThatTellsGivesTheFormat(t *testing.T) {
	for path, want := range map[string]Format{
		"a.YML": {YAML, ""}, "yum.repos.d/a.repo": {INI, ""}, "ansible.cfg": {INI, ""}, "cloud.cfg": {}, "nginx.conf": {},
		"/etc/systemd/journald.conf": {INI, systemd}, "/etc/php/8.3/conf.d/a.ini": {INI, php}, "/etc/mysql/conf.d/a.cnf": {INI, mysql}, "openssl.cnf": {},
	} {
		if got := Detect(path, ""); got != want {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}

func TestCanonicalTextIsStable(t *testing.T) {
	value := must(DecodeJSON(`{"b": [1.0, 1e2, -0, 0.50, 9007199254740993, null], "a": {"\u00e9": true}}`))(t)
	if got, want := Canonical(value), `{"a":{"\u00e9":true},"b":[1,100,0,0.5,9007199254740993,null]}`; got != want {
		t.Errorf("got %s, want %s: claims hold digests of this text", got, want)
	}
}

func TestRetractKeepsAParentThatOthersUse(t *testing.T) {
	for text, want := range map[string]string{"a:\n  b: 1\n  theirs: 2\n": "a:\n  theirs: 2\n", "a:\n  # note\n  b: 1\n": "a: {}\n  # note\n"} {
		d := must(Parse(Format{Name: YAML}, []byte(text)))(t)
		must(0, d.Retract(Key{"a", "b"}, Base{}))(t)
		if got := string(must(d.Bytes())(t)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDroppedCommentsAreReported(t *testing.T) {
	for text, want := range map[string]bool{"a = [\n 1, # why\n]\n": true, "a = ['#'] # why\n": false} {
		if _, change, err := edited(t, "a.toml", text, "a", `[2]`); change.DropsComments != want || err != nil {
			t.Errorf("%q: got %v, %v", text, change.DropsComments, err)
		}
	}
}

func TestAnEditWithASideEffectIsRefused(t *testing.T) {
	// Without b, the comment would become a line of a's text.
	d := must(Parse(Format{Name: YAML}, []byte("a: |\n  text\nb: 1\n  # note\n")))(t)
	must(d.Remove(Key{"b"}))(t)
	if content, err := d.Bytes(); err == nil {
		t.Errorf("got %q", content)
	}
}

func TestUnrelatedEditsShareOneParse(t *testing.T) {
	for _, name := range []string{"daemon.json", "kubelet.yaml", "containerd.toml", "app.ini"} {
		d := must(Parse(Detect(name, ""), []byte(sample(t, name))))(t)
		root := d.root
		must(d.Remove(Key{root.children[0].name}))(t)
		for i := range 100 {
			must(d.Set(Key{fmt.Sprint("parent", i%10), fmt.Sprint("key", i)}, "value"))(t)
		}
		if d.root != root {
			t.Errorf("%s was parsed again", name)
		}
		must(d.Bytes())(t)
	}
}
