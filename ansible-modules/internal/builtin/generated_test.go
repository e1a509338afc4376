package builtin

import (
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

var (
	trials = flag.Int("trials", 60, "how many tasks to generate for each module and core")
	seed   = flag.Uint64("seed", 1, "the seed of the generated tasks")
)

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// maybe sets an option in one task of so many.
func (g generator) maybe(a args, oneIn int, name string, values ...any) {
	if g.IntN(oneIn) == 0 {
		a[name] = pick(g, values...)
	}
}

func (g generator) mode() any {
	if g.IntN(2) == 0 {
		return pick[any](g, "0644", "600", "0755", 0o640, 0o700, 644, "2775", "1777", "04755", "0", "0o600", "", "u=rw", "+x", nil)
	}
	var clauses []string
	for range 1 + g.IntN(3) {
		clauses = append(clauses, pick(g, "u", "g", "o", "a", "ug", "go")+pick(g, "+", "-", "=")+pick(g, "r", "rw", "rwx", "rX", "X", "x", "s", "t", "rws", "", "u"))
	}
	return strings.Join(clauses, ",")
}

// task returns the options that all the modules for files share.
func (g generator) task(module, pathOption, path string) trial {
	a := args{pathOption: path}
	g.maybe(a, 3, "mode", g.mode())
	g.maybe(a, 6, "owner", "daemon", 1, "4321", os.Getuid(), "nobody-at-all")
	g.maybe(a, 6, "group", "daemon", 4321, os.Getgid(), nil)
	g.maybe(a, 4, "_ansible_check_mode", true)
	g.maybe(a, 2, "_ansible_diff", true)
	return trial{module: module, args: a, umask: pick(g, 0o022, 0o022, 0o077, 0o002)}
}

func (g generator) host() map[string]string {
	return map[string]string{
		"f" + pick(g, ":644", ":600", ":755", ":4755", ":444"): "text\n", "d" + pick(g, ":755", ":700", ":2775", ":1777"): "/",
		"d/a": "a", "d/sub/b:700": "b", "empty": "/", "to-f": "-> f", "to-d": "-> d", "broken": "-> nowhere", "links/up": "-> ../d",
	}
}

func (g generator) path() string {
	return pick(g, "f", "f", "./f", "d", "d", "d/", "d/a", "d/new", "empty", "to-f", "to-d", "to-d/a", "to-d/", "broken", "links", "new", "new", "new/er/est", "new/", "f/x", "é ü")
}

func (g generator) file() trial {
	c := g.task("file", pick(g, "path", "dest", "name"), g.path())
	c.files = g.host()
	if state := pick(g, "directory", "directory", "absent", "link", "link", "file", "file", "touch", ""); state != "" {
		c.args["state"] = state
	}
	switch c.args["state"] {
	case "link":
		c.args["src"] = pick(g, "f", "d", "a", "../f", "nowhere", "to-f", "$PWD/f", "$PWD/d/")
		g.maybe(c.args, 2, "force", true, "yes")
	case "directory":
		g.maybe(c.args, 3, "recurse", true, "no")
	default:
		g.maybe(c.args, 4, "_original_basename", "a")
	}
	g.maybe(c.args, 4, "follow", false, "False", 1)
	return c
}

func (g generator) copy() trial {
	c := g.task("copy", "dest", g.path())
	c.files, c.args["src"] = g.host(), "$PWD/upload"
	c.files["upload:600"] = pick(g, "text\n", "texT\n", "", "\xff\x00")
	delete(c.args, "_ansible_check_mode")
	g.maybe(c.args, 2, "_original_basename", "a", "other")
	g.maybe(c.args, 3, "follow", true, false)
	g.maybe(c.args, 8, "force", false)
	g.maybe(c.args, 8, "backup", true)
	g.maybe(c.args, 8, "remote_src", true, false)
	g.maybe(c.args, 8, "directory_mode", "0700")
	return c
}

func (g generator) line() string {
	return pick(g, "Port 22", "Port 22", "Port 2222", "#Port 22", "  port=1", "", "", "[main]", "é = ü", "x\ty ", "a.b*c", "UseDNS no", "— ٣\u00a0")
}

func (g generator) pattern() string {
	if g.IntN(2) == 0 {
		return pick(g, "^Port", `^#?Port\s`, `^(\w+) (\d+)$`, `^(?P<key>\w+)\s*=`, "(?i)^ *PORT", `^\[main\]`, "^$", "22$", `^(?!#).*22`, "^. =", "no\n", `\s$`, "zzz", "Port 22", `[^\s]+\Z`)
	}
	var pattern string
	for range 1 + g.IntN(4) {
		pattern += pick(g, "^", "$", ".", "o", "2", " ", "é", `\w`, `\W`, `\s`, `\S`, `\d`, `\b`, `\.`, `\n`, "[a-z]", "[^P]", `[\w-]`, "[]o]", "[é2]", "(o|2)", "(P)?", "(.*)", "(?:r|)", "(?=o)", "|", pick(g, "{", "(", `\1`, `\A`))
		if g.IntN(3) == 0 {
			pattern += pick(g, "*", "+", "+", "?", "*?", "+?", "{2}", "{1,}", pick(g, "{,2}", "*+"))
		}
	}
	return pattern
}

func (g generator) template() string {
	if g.IntN(2) == 0 {
		return g.line()
	}
	return pick(g, `\1 new`, `\g<0>\g<0>`, `\g<key>=9`, `<\g<0>>`, `\2\1`, `a\tb\\`, `\.\q`, `a\.`, `\10`, `x\n`, "$1")
}

// edit returns a task on a file made of these lines and others.
func (g generator) edit(module string, more ...string) trial {
	c := g.task(module, pick(g, "path", "dest"), pick(g, "f", "f", "f", "f", "f", "f", "f", "f", "f", "to-f", "./new", "sub/new", pick(g, "new", "d")))
	var lines []string
	for range g.IntN(7) {
		lines = append(lines, pick(g, append(more, g.line(), g.line())...))
	}
	text := pick(g, "", "", "", "", "", "\ufeff") + strings.Join(lines, pick(g, "\n", "\n", "\n", "\n", "\n", "\n", "\n", "\r\n")) + pick(g, "\n", "\n", "")
	c.files = map[string]string{"f" + pick(g, ":644", ":600"): text, "to-f": "-> f", "d": "/"}
	g.maybe(c.args, 12, "backup", true)
	if module == "replace" {
		return c
	}
	g.maybe(c.args, 2, "create", true)
	g.maybe(c.args, 4, "state", "absent")
	if g.IntN(2) == 0 {
		c.args[pick(g, "insertafter", "insertbefore")] = pick(g, "EOF", "BOF", g.pattern(), g.pattern(), "Port", "^Port", ".")
	}
	return c
}

func (g generator) lineinfile() trial {
	c := g.edit("lineinfile")
	c.args["line"] = g.line()
	g.maybe(c.args, 3, "firstmatch", true)
	switch g.IntN(6) {
	case 0, 1:
		c.args["regexp"] = g.pattern()
	case 2:
		c.args["regexp"], c.args["backrefs"], c.args["line"] = g.pattern(), true, g.template()
	case 3:
		c.args["search_string"] = pick(g, "Port", "22\n", "é", "zzz")
	}
	return c
}

func (g generator) blockinfile() trial {
	const begin, end = "# BEGIN ANSIBLE MANAGED BLOCK", "# END ANSIBLE MANAGED BLOCK"
	c := g.edit("blockinfile", pick(g, begin, end, begin+"\nPort 22\n"+end))
	c.args[pick(g, "block", "content")] = pick(g, "Port 22", "Port 22\n", "a\n\nb\n\n", "", "\n", `é \1`)
	g.maybe(c.args, 6, "marker", "<!-- {mark} {mark} -->", "# none", "Port {mark}")
	g.maybe(c.args, 6, "marker_begin", "22")
	g.maybe(c.args, 6, "marker_end", "2222")
	g.maybe(c.args, 3, "append_newline", true)
	g.maybe(c.args, 3, "prepend_newline", true)
	return c
}

func (g generator) replace() trial {
	c := g.edit("replace")
	c.args["regexp"], c.args["replace"] = g.pattern(), g.template()
	g.maybe(c.args, 8, "after", "Port", `\[main\]`, "", g.pattern())
	g.maybe(c.args, 8, "before", "22", "no$", g.pattern())
	return c
}

func (g generator) stat() trial {
	c := trial{module: "stat", args: args{"path": g.path()}, files: g.host()}
	for _, name := range []string{"follow", "get_checksum", "get_mime", "get_attributes"} {
		g.maybe(c.args, 2, name, true, false)
	}
	g.maybe(c.args, 3, "checksum_algorithm", "md5", "sha224", "sha256", "sha384", "sha512", "crc")
	return c
}

func (g generator) command() trial {
	line := "printf <%s>"
	for range g.IntN(8) {
		line += pick(g, " ", " ", "a", "'", `"`, `'b c'`, `"d \" \$ \\"`, `\`, "#", "$HOME", "${HOME}x", "$UNSET", " ~", " ~/", "\n", "é", `''`, ";", "*")
	}
	c := trial{module: "command", args: args{"_raw_params": line}, files: g.host()}
	g.maybe(c.args, 4, "expand_argument_vars", false)
	g.maybe(c.args, 4, "chdir", g.path())
	g.maybe(c.args, 4, "creates", g.path(), "a", "d/*")
	g.maybe(c.args, 4, "removes", g.path(), "a")
	g.maybe(c.args, 5, "_ansible_check_mode", true)
	return c
}

// idle adds an option that says nothing, being null or its default, which Ansible may yet count as given.
func (g generator) idle(c trial) trial {
	o := pick(g, modules["ansible.builtin."+c.module].options...)
	if _, given := c.args[o.name]; !given {
		g.maybe(c.args, 2, o.name, nil, o.fallback)
	}
	return c
}

// For a longer search, add -trials 3000 -seed N.
func TestGeneratedTasksEqualAnsibles(t *testing.T) {
	eachCore(t, func(t *testing.T, o *oracle) {
		g := generator{rand.New(rand.NewPCG(*seed, 0))}
		for _, generate := range []func() trial{g.file, g.file, g.copy, g.lineinfile, g.lineinfile, g.blockinfile, g.replace, g.stat, g.command} {
			o.all, o.served, o.changed = 0, 0, 0
			var c trial
			for range *trials {
				c = g.idle(generate())
				o.run(c)
			}
			t.Logf("%s: served %d of %d, of which %d changed files", c.module, o.served, o.all, o.changed)
			if o.served < o.all/10 {
				t.Errorf("too few %s tasks were served to prove anything", c.module)
			}
		}
	})
}
