package engine_test

import (
	"strings"
	"testing"
)

func TestPartsEndAsSpecified(t *testing.T) {
	block := func(content string, more ...any) spec {
		return of("block", "f", append(more, "name", "b", "content", content)...)
	}
	const begin, end = "# BEGIN ensure b", "# END ensure b"
	for name, c := range map[string]struct {
		before string
		spec   spec
		after  string
	}{
		"a pattern that the new line does not match": {"old\n", line("f", "new", "regexp", "^old$"), "new\n"},
		"no final newline, appended":                 {"a=1", line("f", "b=2"), "a=1\nb=2\n"},
		"no final newline, there already":            {"a=1", line("f", "a=1"), "a=1"},
		"no final newline, replaced":                 {"a=1", line("f", "a=2"), "a=2"},
		"CRLF replaced":                              {"a=1\r\nb=2\r\n", line("f", "a=9"), "a=9\r\nb=2\r\n"},
		"CRLF appended":                              {"a=1\r\nb=2", line("f", "c=3"), "a=1\r\nb=2\r\nc=3\r\n"},
		"CR alone":                                   {"a=1\rb=2\r", line("f", "a=9"), "a=9\rb=2\r"},
		"mixed ends":                                 {"a=1\r\nb=2\nc=3\n", line("f", "d=4"), "a=1\r\nb=2\nc=3\nd=4\n"},
		"BOM, first line replaced":                   {"\ufeffa=1\n", line("f", "a=2"), "\ufeffa=2\n"},
		"BOM stays first":                            {"\ufeffa=1\n", line("f", "b", "insert_before", "BOF"), "\ufeffb\na=1\n"},
		"Latin-1":                                    {"caf\xe9\n", line("f", "y"), "caf\xe9\ny\n"},
		"a comment has no key":                       {"#Opt yes\n", line("f", "Opt yes"), "#Opt yes\nOpt yes\n"},
		"a new comment replaces none":                {"# a\n", line("f", "# b"), "# a\n# b\n"},
		"a key is a whole word":                      {"Ports 1\n  Port=2\n", line("f", "Port 3"), "Ports 1\nPort 3\n"},
		"a password setting is no PAM rule":          {"password = a\n", line("f", "password = b"), "password = b\n"},
		"copies go":                                  {"a 1\nb\na 1\n", line("f", "a 1"), "a 1\nb\n"},
		"others stay beside the exact line":          {"a 2\na 1\n", line("f", "a 1"), "a 2\na 1\n"},
		"all keeps the exact line":                   {"a 2\nb\na 1\n", line("f", "a 1", "on_multiple", "all"), "b\na 1\n"},
		"all collapses":                              {"a 2\nb\na 3\n", line("f", "a 1", "on_multiple", "all"), "a 1\nb\n"},
		"first":                                      {"a 2\na 3\n", line("f", "a 1", "on_multiple", "first"), "a 1\na 3\n"},
		"last":                                       {"a 2\na 3\n", line("f", "a 1", "on_multiple", "last"), "a 2\na 1\n"},
		"exact":                                      {"a 2\n", line("f", "a 1", "match", "exact"), "a 2\na 1\n"},
		"a repeating word, by request":               {"nameserver a\n", line("f", "nameserver b", "match", "key"), "nameserver b\n"},
		"a key of two words":                         {"export A=1\nexport AB=1\n", line("f", "export A=2", "key", "export A"), "export A=2\nexport AB=1\n"},
		"a key before a colon":                       {"port: 1\n", line("f", "port: 2", "key", "port"), "port: 2\n"},
		"ignore_case":                                {"port 1\n", line("f", "Port 2", "ignore_case", true), "Port 2\n"},
		"lookahead":                                  {"a keep\na go\n", line("f", "a new", "regexp", `^a (?!keep)`), "a keep\na new\n"},
		"$ before CRLF":                              {"x\r\n", line("f", "y", "regexp", "^x$"), "y\r\n"},
		"after the last match":                       {"a\na\nb\n", line("f", "n", "insertafter", "^a"), "a\na\nn\nb\n"},
		"before the first match":                     {"a\na\n", line("f", "n", "insertbefore", "^a", "firstmatch", "yes"), "n\na\na\n"},
		"an anchor with no match":                    {"a\n", line("f", "n", "insert_before", "^z"), "a\nn\n"},
		"a region bounds matching":                   {"k 1\n[s]\nk 2\n[t]\nk 3\n", line("f", "k 9", "region_start", `^\[s`, "region_end", `^\[`), "k 1\n[s]\nk 9\n[t]\nk 3\n"},
		"a region bounds insertion":                  {"a\nMatch x\nk 9\n", line("f", "k 9", "region_end", "^Match"), "a\nk 9\nMatch x\nk 9\n"},
		"backrefs":                                   {"v=\xe9 old\n", line("f", `\g<k>=\2 new`, "regexp", `^(?P<k>v)=(\S+)`, "backrefs", true), "v=\xe9 new\n"},
		"backrefs with no match":                     {"a\n", line("f", `\1`, "regexp", "(z)", "backrefs", true), "a\n"},
		"absent takes the exact line":                {"a 1\na 2\na 1\n", line("f", "a 1", "state", "absent"), "a 2\n"},
		"absent by key":                              {"a 1\nb\na=2\n", of("line", "f", "key", "a", "state", "absent"), "b\n"},
		"absent by pattern, in a region":             {"a\n-\na\n", of("line", "f", "regexp", "a", "region_start", "-", "state", "absent"), "a\n-\n"},
		"a block takes the file's ends":              {"a\r\n", block("x\ny"), "a\r\n" + begin + "\r\nx\r\ny\r\n" + end + "\r\n"},
		"a block is replaced where it stands":        {begin + "\nx\n" + end + "\nz", block("y\n", "insert_after", "z"), begin + "\ny\n" + end + "\nz"},
		"an empty block keeps its markers":           {"", block(""), begin + "\n" + end + "\n"},
		"a block is removed":                         {"a\n" + begin + "\nx\n" + end + "\nz\n", block("", "state", "absent"), "a\nz\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.Write("f", c.before)
			result := r.apply(c.spec).Resources[0]
			r.wantFile("f", c.after)
			r.want("changed", result.Changed, c.before != c.after)
			if c.spec["state"] == nil {
				r.wantDrift()
			}
		})
	}
}

func TestUnsafeEditsAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		before string
		spec   spec
		words  string
	}{
		"several lines":             {"Port 22\nPort 23\n", line("f", "Port 24"), `2 lines match the key "Port": line 1 "Port 22", line 2 "Port 23"`},
		"fstab":                     {"UUID=1 / ext4\n", line("f", "UUID=2 /data xfs"), `set match = "exact" to add the line, or key or regexp`},
		"crontab":                   {"0 1 * * * a\n", line("f", "0 2 * * * b"), "refusing to replace"},
		"authorized_keys":           {"ssh-ed25519 A\n", line("f", "ssh-ed25519 B", "on_multiple", "all"), "refusing to replace"},
		"a key with options":        {"from=\"a\" ssh-rsa A\n", line("f", `from="b" ssh-ed25519 B`), "refusing to replace"},
		"PAM":                       {"password required pam_unix.so\n", line("f", "password optional pam_x.so"), "refusing to replace"},
		"limits.conf":               {"root soft nofile 1\n", line("f", "root hard nofile 2"), "refusing to replace"},
		"sudoers":                   {"ops ALL=(ALL) /bin/a\n", line("f", "ops ALL=(ALL) /bin/b"), "refusing to replace"},
		"a unit":                    {"ExecStartPre=/a\n", line("f", "ExecStartPre=/b"), "refusing to replace"},
		"an NFS mount":              {"nas:/x /a nfs\n", line("f", "nas:/x /b nfs"), "refusing to replace"},
		"IPv6 hosts":                {"ff02::1 a\n", line("f", "ff02::1 b"), "refusing to replace"},
		"UTF-16":                    {"\xff\xfea\x00\n\x00", line("f", "a"), "UTF-16"},
		"UTF-16 with no mark":       {"a\x00=\x001\x00\n\x00", line("f", "a"), "UTF-16"},
		"backrefs that keep adding": {"a\n", line("f", `\1x`, "regexp", "^(a.*)$", "backrefs", true), "a second run would change"},
		"a line that ends a region": {"a\n", line("f", "Match b", "region_end", "^Match"), "a second run would change"},
		"no region":                 {"a\n", line("f", "b", "region_start", "^z"), "no line matches region_start"},
		"a runaway pattern":         {strings.Repeat("a", 64) + "!\n", line("f", "b", "regexp", `^(\w+\s?)+(?<!x)$`), "simplify"},
		"a lone marker":             {"# BEGIN ensure b\nx\n", of("block", "f", "name", "b", "content", "y"), "lines [1] and []"},
		"a marker in the content":   {"", of("block", "f", "name", "b", "content", "# END ensure b"), "own markers"},
		"create false":              {"", line("g", "a", "create", false), "does not exist"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.Write("f", c.before)
			_ = r.refuse(c.words, c.spec)
		})
	}
}

func TestResultShowsWhatWasReplaced(t *testing.T) {
	r := newRig(t)
	path := r.Write("f", "caf\xe9\nPort 22\n")
	result := r.apply(line("f", "Port 2")).Resources[0]
	r.want("replaced", result.Replaced, []string{"Port 22"})
	r.want("diff", result.Diff, "--- "+path+"\n+++ "+path+"\n@@ -1,2 +1,2 @@\n caf\\xe9\n-Port 22\n+Port 2\n")

	r.Write("f", "Port 2\nPort 3\n")
	report := r.apply(line("f", "Port 2"))
	r.want("matches", report.Resources[0].Matches, 2)
	r.want("warnings", report.Warnings, []string{path + `: the key "Port" also matches line 2 "Port 3"`})
}

func TestAnInvisibleCharacterInAKeyDrawsAWarning(t *testing.T) {
	for text, code := range map[string]string{"Port\u00a08080": "U+00A0", "\u200bPort 8080": "U+200B", "Motd a\u00a0b": ""} {
		r := newRig(t)
		r.Write("f", "Port 22\n")
		warnings := strings.Join(r.apply(line("f", text)).Warnings, "")
		if !strings.Contains(warnings, code) || (warnings == "") != (code == "") {
			t.Errorf("%q warns %q, want %q", text, warnings, code)
		}
	}
}
