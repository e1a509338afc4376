package line

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

// editorOf takes options as name, value, name, value.
func editorOf(t fataler, text string, options ...any) (part.Editor, *kind.Line) {
	t.Helper()
	values := map[string]any{"kind": "line", "path": "f", "line": text}
	for i := 0; i < len(options); i += 2 {
		values[options[i].(string)] = options[i+1]
	}
	spec, err := kind.Decode(values)
	if err != nil {
		t.Fatalf("%v", err)
	}
	w, err := want(spec)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return w.Editor, spec.(*kind.Line)
}

// apply also proves that the claim then holds, and that reverting gives the old text back.
func apply(t fataler, before, text string, options ...any) (after string, edit part.Edit, err error) {
	t.Helper()
	editor, spec := editorOf(t, text, options...)
	f := part.Of([]byte(before))
	if spec.Wanted() {
		edit, err = editor.Put(f)
	} else {
		edit, err = editor.Remove(f)
	}
	result, _ := f.Bytes()
	if edit.Changed != (string(result) != before) && err == nil || err != nil && string(result) != before {
		t.Fatalf("changed is %v and the error %v, but %q became %q", edit.Changed, err, before, result)
	}
	if err != nil || !spec.Wanted() {
		return string(result), edit, err
	}

	f = part.Of(result)
	recalled, err := recall(editor.Claim(f), f)
	if recalled == nil || err != nil {
		t.Fatalf("the claim is not found in %q: %v", result, err)
	}
	if reason, err := recalled.Check(f); reason != "" || err != nil {
		t.Fatalf("in %q, the line %s: %v", result, reason, err)
	}
	if edit.Changed {
		err := recalled.Revert(f, edit.Original, edit.Made)
		if reverted, _ := f.Bytes(); err != nil || strings.TrimRight(string(reverted), "\r\n") != strings.TrimRight(before, "\r\n") {
			t.Fatalf("reverting %q gives %q, not %q: %v", result, reverted, before, err)
		}
	}
	return string(result), edit, nil
}

func TestNeighboursAreNotHarmed(t *testing.T) {
	const (
		repos = "[a]\ngpgcheck=1\n[b]\ngpgcheck=1\n"
		match = "Match User a\n  PasswordAuthentication yes\n"
		same  = "the same"
	)
	type options = []any
	for name, c := range map[string]struct {
		before, line string
		options      options
		after        string
	}{
		"a copy in another section":     {repos, "gpgcheck=1", nil, same},
		"the same, by pattern":          {repos, "gpgcheck=1", options{"regexp", "^gpgcheck"}, same},
		"the same, exactly":             {repos, "gpgcheck=1", options{"match", "exact"}, same},
		"the same, for all":             {repos, "gpgcheck=1", options{"on_multiple", "all"}, same},
		"the same, for the last":        {repos, "gpgcheck=1", options{"on_multiple", "last"}, same},
		"all, in each section":          {"[a]\ng=0\ng=2\n[b]\ng=0\n", "g=1", options{"on_multiple", "all"}, "[a]\ng=1\n[b]\ng=1\n"},
		"a copy in one section":         {"[a]\ng=1\nx=1\ng=1\n", "g=1", nil, "[a]\ng=1\nx=1\n"},
		"a copy that undoes a match":    {"a=1\na=2\na=1\n", "a=1", nil, same},
		"a brace":                       {"a {\n}\nb {\n}\n", "}", nil, same},
		"a shell's fi":                  {"if a; then\nb\nfi\nif c; then\nd\nfi\n", "fi", nil, same},
		"a repeated header":             {"[Peer]\na=1\n[Peer]\na=2\n", "[Peer]", nil, same},
		"a copy in other braces":        {"server {\ngzip on;\n}\nserver {\ngzip on;\n}\n", "gzip on;", nil, same},
		"a copy in another tag":         {"<Directory a>\nOptions None\n</Directory>\nOptions None\n", "Options None", nil, same},
		"a copy under another parent":   {"a:\n  on: 1\nb:\n  on: 1\n", "  on: 1", nil, same},
		"a copy in another stanza":      {"Types: deb\nURIs: a\n\nTypes: deb\nURIs: b\n", "Types: deb", nil, same},
		"before Match":                  {"Port 22\nMatch User a\n  Banner none\n", "PermitRootLogin no", nil, "Port 22\nPermitRootLogin no\nMatch User a\n  Banner none\n"},
		"before Match and its comment":  {"Port 22\n# for a\n" + match, "UseDNS no", nil, "Port 22\nUseDNS no\n# for a\n" + match},
		"before a block that has Match": {"# BEGIN b\n" + match + "# END b\n", "UseDNS no", nil, "UseDNS no\n# BEGIN b\n" + match + "# END b\n"},
		"after a block above Match":     {"# BEGIN b\nA 1\n# END b\n" + match, "UseDNS no", nil, "# BEGIN b\nA 1\n# END b\nUseDNS no\n" + match},
		"not the block's line":          {match, "PasswordAuthentication no", nil, "PasswordAuthentication no\n" + match},
		"nor by a pattern":              {match, "PasswordAuthentication no", options{"regexp", `^\s*PasswordAuth`}, "PasswordAuthentication no\n" + match},
		"unless indented":               {match, "  PasswordAuthentication no", nil, "Match User a\n  PasswordAuthentication no\n"},
		"or anchored":                   {match, "PasswordAuthentication no", options{"insert_after", "^Match"}, "Match User a\nPasswordAuthentication no\n"},
		"a new Match goes last":         {match, "Match User b", options{"match", "exact"}, match + "Match User b\n"},
		"Host * is everyone":            {"Host a\n  User x\nHost *\n  User y\n", "User z", nil, "Host a\n  User x\nHost *\nUser z\n"},
		"a setting called Host":         {"Host db\nPort 1\n", "Port 2", nil, "Host db\nPort 2\n"},
		"an anchor names a section":     {"[client]\nport=1\n[server]\n", "port=2", options{"insert_after", `^\[server\]`}, "[client]\nport=1\n[server]\nport=2\n"},
		"an anchor names braces":        {"http {\nserver {\ngzip off;\n}\n}\n", "gzip on;", options{"insert_after", "^http"}, "http {\ngzip on;\nserver {\ngzip off;\n}\n}\n"},
		"a section":                     {"[a]\nk=1\n[b]\nk=1\n", "k=2", options{"section", "b"}, "[a]\nk=1\n[b]\nk=2\n"},
		"the end of a section":          {"[a]\nk=1\n\n; about b\n[b]\n", "n=2", options{"section", "a"}, "[a]\nk=1\nn=2\n\n; about b\n[b]\n"},
		"a new section":                 {"[a]\r\nk=1", "k=2", options{"section", "b c"}, "[a]\r\nk=1\r\n\r\n[b c]\r\nk=2\r\n"},
		"a header with a comment":       {"[ a ] ; note\nk=1\n", "k=2", options{"section", "a"}, "[ a ] ; note\nk=2\n"},
		"a shell's test is no header":   {"A=1\n[ -f x ]\nA=1\n[[ $a ]]\n", "B=1", options{"section", "s"}, "A=1\n[ -f x ]\nA=1\n[[ $a ]]\n\n[s]\nB=1\n"},
		"a key of several words":        {"log file = /l\n", "log level = 2", nil, "log file = /l\nlog level = 2\n"},
		"which is replaced":             {"log file = /l\nlog  level=1\n", "log level = 2", nil, "log file = /l\nlog level = 2\n"},
		"an alias in sudoers":           {"Cmnd_Alias A = /a\n", "Cmnd_Alias B = /b", nil, "Cmnd_Alias A = /a\nCmnd_Alias B = /b\n"},
		"an export":                     {"export A=1\nexport B=1\n", "export B=2", nil, "export A=1\nexport B=2\n"},
		"the last must be ours":         {"vm.s = 10\nx = 1\nvm.s = 99\n", "vm.s = 10", options{"on_multiple", "last"}, "x = 1\nvm.s = 10\n"},
		"the first must be ours":        {"a 2\na 1\n", "a 1", options{"on_multiple", "first"}, "a 1\n"},
		"a pattern sees the line end":   {"192.0.2.1 db\n", "192.0.2.9 db", options{"regexp", `\sdb\s`}, "192.0.2.9 db\n"},
		"even CRLF, or none":            {"a\r\n192.0.2.1 db", "192.0.2.9 db", options{"regexp", `\sdb\s`}, "a\r\n192.0.2.9 db"},
		"so does an anchor":             {"a\nb\n", "n", options{"insert_after", `^a\n`}, "a\nn\nb\n"},
		"and a removal":                 {"1 db\n2 db2\n", "", options{"regexp", `\sdb\s`, "state", "absent"}, "2 db2\n"},
		"a group does not keep it":      {"a=1 \n", `a=2\1`, options{"regexp", `^a=\d(\s*)`, "backrefs", true}, "a=2 \n"},
		"a continued setting":           {"A=x \\\n  y \\\n  z\nB=1\n", "A=n", nil, "A=n\nB=1\n"},
		"is removed whole":              {"A=x \\\n  y\nB=1\n", "", options{"key", "A", "state", "absent"}, "B=1\n"},
		"has no keys inside":            {"A=x \\\n  B=2\n", "B=1", nil, "A=x \\\n  B=2\nB=1\n"},
		"and is not split":              {"A=x \\\n  y\nB=1\n", "C=1", options{"insert_after", "^A"}, "A=x \\\n  y\nC=1\nB=1\n"},
		"outside another's block":       {"# BEGIN b\nx\ny\n# END b\nz\n", "n", options{"insert_after", "^x"}, "# BEGIN b\nx\ny\n# END b\nn\nz\n"},
		"a BOM before the line":         {"a\n", "\ufeffb", nil, "a\nb\n"},
		"a removal by key spares Match": {"Banner a\nMatch User a\n  Banner b\n", "", options{"key", "Banner", "state", "absent"}, "Match User a\n  Banner b\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.after == same {
				c.after = c.before
			}
			if after, _, err := apply(t, c.before, c.line, c.options...); after != c.after || err != nil {
				t.Errorf("got %q, %v; want %q", after, err, c.after)
			}
		})
	}
}

func TestWhatCouldHarmIsRefused(t *testing.T) {
	for _, c := range []struct{ before, line, words string }{
		{"extension=gd\n", "extension=curl", "refusing to replace"},
		{"-w /etc/passwd -p wa\n", "-w /etc/shadow -p wa", "refusing to replace"},
		{"add_header A 1;\n", "add_header B 2;", "refusing to replace"},
		{"%ops host=/a\n", "%ops host=/b", "refusing to replace"},
		{"ops db=(root) /a\n", "ops db=(root) /b", "refusing to replace"},
		{"Defaults env_keep += A\n", "Defaults env_keep += B", "refusing to replace"},
		{"PATH+=/a\n", "PATH+=/b", "refusing to replace"},
		{"hosts[]=a\n", "hosts[]=b", "refusing to replace"},
		{"*.info /a\n", "*.info /b", "refusing to replace"},
		{"dir=C:\\\nnext=1\n", "dir=D:", "seems to go on in line 2"},
		{"allowed = a,\n  b\n", "allowed = c", "seems to go on in line 2"},
		{"A=x \\\n", "B=1", "ends in a backslash"},
		{"Match User a\n", "ForceCommand x", "empty Match"},
	} {
		if _, _, err := apply(t, c.before, c.line); err == nil || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%q in %q: got %v, want %q", c.line, c.before, err, c.words)
		}
	}
	for _, pattern := range []string{"a\nb", `^\[a\]\nb`} {
		if _, err := kind.Decode(map[string]any{"kind": "line", "path": "f", "line": "x", "insert_after": pattern}); err == nil {
			t.Errorf("the anchor %q is accepted", pattern)
		}
	}
}

func TestGuessesAreAnnounced(t *testing.T) {
	for _, c := range []struct {
		before, line string
		options      []any
		words        string
	}{
		{"Port 22\n", "Port 2", nil, `replaces line 1 "Port 22", going by the key "Port", which is a guess; set match = "key"`},
		{"Port 22\n", "Port 2", []any{"sensitive", true}, "replaces line 1, going by the key, which"},
		{"Port 22\n", "Port 2", []any{"match", "key"}, ""},
		{"Port 22\n", "Port 2", []any{"key", "Port"}, ""},
		{"Port 22\n", "Port 2", []any{"regexp", "^Port"}, ""},
		{"port 22\n", "Port 2", nil, "may be the same setting"},
		{"ForceCommand a\n", "ForceCommand b c=1", nil, "may be the same setting"},
		{"log file = a\n", "log level = 1", nil, ""},
		{"nameserver a\nnameserver b\n", "nameserver b", nil, ""},
		{"Match User a\nBanner x\n", "Banner x", nil, "added for every connection too"},
		{"Match User a\n Banner x\n", "", []any{"key", "Banner", "state", "absent"}, "stays, since it is in a Match"},
	} {
		_, edit, err := apply(t, c.before, c.line, c.options...)
		if err != nil || (edit.Warning == nil) != (c.words == "") || edit.Warning != nil && !strings.Contains(edit.Warning.Error(), c.words) {
			t.Errorf("%q %v in %q warns %v (%v), want %q", c.line, c.options, c.before, edit.Warning, err, c.words)
		}
	}

	editor, _ := editorOf(t, "Port 2")
	f := part.Of([]byte("Port 1\n"))
	f.Wrote = func(sum string) bool { return sum == digest.Of("Port 1") }
	if edit, err := editor.Put(f); edit.Warning != nil || err != nil {
		t.Errorf("replacing our own line: %v, %v", edit.Warning, err)
	}
}

func TestALineWithNoKeyIsRecognisable(t *testing.T) {
	for _, c := range []struct{ line, public, private string }{
		{"Port 22", "", ""},
		{"nameserver 192.0.2.1", "nameserver 192.0.2.1", "nameserver …"},
		{"db:5432:app:SECRET", "db:…", "db:…"},
		{"SECRET", "SEC…", "S…"},
		{"db:5432:app:SECRET==", "db:…", "db:…"},
		{"db:5432:app:SECRET two", "db:…", "db:…"},
		{"c2VjcmV0U0VDUkVUcw==", "c2VjcmV0…", "c2V…"},
		{"c2VjcmV0U0VDUkVUc2U=", "c2VjcmV0…", "c2V…"},
		{"ExecStop=", "", ""},
		{"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 ana@laptop", "ssh-ed25519 …ZDI1NTE5 ana@laptop", "ssh-ed25519 …ZDI1NTE5 ana@laptop"},
	} {
		e, _ := editorOf(t, c.line)
		if public, private := e.(editor).Label(false), e.(editor).Label(true); public != c.public || private != c.private {
			t.Errorf("%q is labelled %q and %q", c.line, public, private)
		}
		if key := e.Claim(part.Of(nil)).Key; key == c.line {
			t.Errorf("%q is its own key", key)
		}
	}
}

func FuzzAnyLineSettles(f *testing.F) {
	f.Add("[a]\nk=1\n[b]\nk=2 \\\n x\n", "k=3", "b")
	f.Add("Port 1\r\nMatch User a\r\n Port 2", "Port 3", "")
	f.Add("\ufeffhttp {\n}\n# BEGIN\n# END\n", "}", "")
	f.Fuzz(func(t *testing.T, before, text, section string) {
		spec := &kind.Line{Common: kind.Common{Path: "f"}, Anchors: kind.Anchors{Section: section}, Line: text}
		if kind.Validate(spec) != nil {
			return
		}
		file := part.Of([]byte(before))
		edit, err := newEditor(spec).Put(file)
		after, _ := file.Bytes()
		if (err != nil || !edit.Changed) && string(after) != before {
			t.Fatalf("%v, but %q became %q", err, before, after)
		}
		// The indexes and the outline that were kept up must agree with new ones.
		kept, keptErr := newEditor(spec).Check(file)
		fresh, freshErr := newEditor(spec).Check(part.Of(after))
		isPlain := utf8.ValidString(before+text) && !strings.ContainsAny(before+text, "\r\x00\ufeff")
		if isPlain && (kept != fresh || (keptErr == nil) != (freshErr == nil)) {
			t.Fatalf("in %q the line %s (%v), but when read again it %s (%v)", after, kept, keptErr, fresh, freshErr)
		}
	})
}
