package line

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// These tests edit random files, and ask each format's own reader whether the
// named setting, and no other, has changed.

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func TestSSHDReadsOnlyTheNamedSettingOtherwise(t *testing.T) {
	lab, r := testlab.New(t), rand.New(rand.NewPCG(1, 1))
	keywords := []string{"PasswordAuthentication", "X11Forwarding", "AllowAgentForwarding", "PermitTTY"}
	read := func(config, user string) map[string]string {
		settings := map[string]string{}
		for line := range strings.Lines(lab.MustRun("sshd", "-G", "-T", "-f", lab.Write("config", config), "-C", "user="+user).Stdout) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
			settings[strings.ToLower(name)] += value
		}
		return settings
	}
	for range 30 {
		var config string
		own := map[string]bool{}
		for _, user := range []string{"", "a", "b"}[:1+r.IntN(3)] {
			indent := ""
			if user != "" {
				config, indent = config+pick(r, "", "# note\n")+"Match User "+user+"\n", pick(r, "", "  ", "\t")
			}
			for _, i := range r.Perm(len(keywords))[:1+r.IntN(3)] {
				config += indent + keywords[i] + " " + pick(r, "yes", "no") + "\n"
				own[user+keywords[i]] = user != ""
			}
		}
		keyword, value := pick(r, keywords...), pick(r, "yes", "no")
		after, _, err := apply(t, config, keyword+" "+value, pick(r, nil, []any{"regexp", `^\s*` + keyword}, []any{"on_multiple", "all"})...)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, config)
		}
		for _, user := range []string{"a", "b", "other"} {
			want := read(config, user)
			if !own[user+keyword] {
				want[strings.ToLower(keyword)] = value
			}
			if diff := cmp.Diff(want, read(after, user)); diff != "" {
				t.Fatalf("%s %s, for user %s, in:\n%s\n%s", keyword, value, user, config, diff)
			}
		}
	}
}

type iniEdit struct{ before, after, name, value string }

func iniEdits(t *testing.T, count int, keys ...string) (edits []iniEdit) {
	r := rand.New(rand.NewPCG(2, 2))
	for range count {
		var before string
		sections, end := []string{"a", "b", "c"}[:1+r.IntN(3)], pick(r, "\n", "\r\n")
		for _, section := range sections {
			before += pick(r, "", end, "# note"+end) + "[" + section + "]" + end
			for _, i := range r.Perm(len(keys))[:r.IntN(len(keys)+1)] {
				before += keys[i] + pick(r, "=", " = ") + pick(r, "1", "2") + end
			}
		}
		section, key, value := pick(r, "a", "b", "c"), pick(r, keys...), pick(r, "1", "3")
		options := []any{"section", section}
		if slices.Contains(sections, section) {
			options = pick(r, options, []any{"insert_after", `^\[` + section + `\]`})
		}
		after, _, err := apply(t, pick(r, before, strings.TrimSuffix(before, end)), key+" = "+value, options...)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, before)
		}
		edits = append(edits, iniEdit{before, after, section + "." + key, value})
	}
	return edits
}

func (e iniEdit) check(t *testing.T, before, after map[string]string) {
	t.Helper()
	want := maps.Clone(before)
	want[e.name] = e.value
	if diff := cmp.Diff(want, after); diff != "" {
		t.Fatalf("%s = %s in:\n%s\n%s", e.name, e.value, e.before, diff)
	}
}

func TestGitReadsOnlyTheNamedSettingOtherwise(t *testing.T) {
	lab := testlab.New(t)
	read := func(config string) map[string]string {
		settings := map[string]string{}
		for line := range strings.Lines(lab.MustRun("git", "config", "-f", lab.Write("config", config), "--list").Stdout) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			settings[name] += value
		}
		return settings
	}
	for _, e := range iniEdits(t, 60, "port", "ports", "user") {
		e.check(t, read(e.before), read(e.after))
	}
}

func TestConfigparserReadsOnlyTheNamedSettingOtherwise(t *testing.T) {
	const script = `
import configparser, json, sys
def read(text):
    parser = configparser.ConfigParser()
    parser.read_string(text)
    return {f"{s}.{k}": v for s in parser.sections() for k, v in parser[s].items()}
print(json.dumps([read(text) for text in json.load(open(sys.argv[1]))]))
`
	lab, edits := testlab.New(t), iniEdits(t, 500, "log file", "log level", "log", "port")
	var texts []string
	for _, e := range edits {
		texts = append(texts, e.before, e.after)
	}
	input, _ := json.Marshal(texts)
	var readings []map[string]string
	if err := json.Unmarshal([]byte(lab.MustRun("python3", "-c", script, lab.Write("in.json", string(input))).Stdout), &readings); err != nil {
		t.Fatal(err)
	}
	for i, e := range edits {
		e.check(t, readings[2*i], readings[2*i+1])
	}
}

// Formats with no reader at hand: each line of these files is a setting of its own.
func TestNoLineOfARealFormatTakesAnothersPlace(t *testing.T) {
	for format, lines := range map[string][]string{
		"sudoers": {"Defaults env_reset", "Defaults mail_badpass", `Defaults secure_path="/bin"`, `Defaults env_keep += "A"`, `Defaults env_keep += "B"`, "Defaults:ops !lecture",
			"Defaults:ops !requiretty", "Cmnd_Alias A = /a", "Cmnd_Alias B = /b", "%ops ALL=(ALL) ALL", "%ops ALL=/b", "ana ALL=/a", "ana ALL=/b", "ana db=(root) /a", "ana db=(root) /b", "@includedir /a", "@includedir /b"},
		"sysctl":  {"net.ipv4.ip_forward = 1", "net.ipv4.ip_forward_use_pmtu = 0", "-net.ipv4.conf.all.rp_filter = 1", "net.ipv4.conf.*.rp_filter = 2"},
		"systemd": {"Environment=A=1", "Environment=B=1", "ExecStartPre=/a", "ExecStartPre=/b", "ExecStart=/a", "ExecStop=/a", "ListenStream=1", "ListenStream=2", "After=a", "After=b"},
		"php.ini": {"extension=gd", "extension=curl", "extension_dir = /a", "zend_extension=a", "zend_extension=b", "session.name = a", "session.name_x = b"},
		"smb.conf": {"log file = /l", "log level = 2", "max log size = 1", "idmap config * : backend = tdb", "idmap config * : range = 1-2", "idmap config AD : range = 3-4",
			"fruit:metadata = stream", "fruit:model = Mac"},
		"nginx":           {"add_header A 1;", "add_header B \"max-age=1\";", "proxy_set_header A 1;", "proxy_set_header B 1;", "listen 80;", "listen [::]:80;", "error_page 404 /a;", "error_page 500 /b;", "set $a 1;", "set $b 1;"},
		"Apache":          {"Header set A 1", "Header set B 1", "LoadModule a a.so", "LoadModule b b.so", "Listen 80", "Listen 443", "Alias /a /a", "Alias /b /b", "ErrorDocument 404 /a", "ErrorDocument 500 /b"},
		"fstab":           {"UUID=1 / ext4 defaults 0 1", "UUID=2 /a ext4 defaults 0 2", "tmpfs /a tmpfs size=1G 0 0", "tmpfs /b tmpfs size=1G 0 0", "nas:/x /a nfs ro 0 0", "nas:/x /b nfs ro 0 0", "proc /proc proc defaults 0 0", "proc /a/proc proc defaults 0 0"},
		"crontab":         {"0 1 * * * A=1 a", "0 1 * * * A=1 b", "*/5 * * * * a", "*/5 * * * * b", "@daily a", "@daily b", "MAILTO=a", "PATH=/bin"},
		"authorized_keys": {"ssh-rsa AAAA a", "ssh-rsa BBBB= b", `command="a" ssh-ed25519 C c`, `command="b" ssh-ed25519 D d`, "restrict ssh-ed25519 E", "no-pty ssh-rsa F", "no-pty ssh-rsa G"},
		"audit.rules":     {"-w /etc/passwd -p wa", "-w /etc/shadow -p wa", "-a always,exit -F arch=b64", "-a always,exit -F arch=b32"},
	} {
		for _, old := range lines {
			for _, added := range lines {
				after, _, err := apply(t, old+"\n", added)
				if want := fmt.Sprintf("%s\n%s\n", old, added); err == nil && old != added && after != want {
					t.Errorf("%s: %q took the place of %q", format, added, old)
				}
			}
		}
	}
}
