package builtin

import (
	"net"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

var host = map[string]string{
	"etc/sshd_config:600": "# Schlüssel — see sshd(8)\n#Port 22\nPermitRootLogin yes\nMatch User a\n  Banner none\n",
	"etc/fstab":           "/dev/a / ext4 defaults 0 1\n/dev/b none swap sw 0 0\n",
	"etc/dos":             "a\r\nb\r\n", "etc/latin1": "\xe9\n",
	"etc/binary": strings.Repeat("x", 8191) + "\x00", "etc/nearly-text": strings.Repeat("x", 8192) + "\x00",
	"etc/sites/app": "x", "etc/enabled": "/", "etc/current": "-> sites", "upload": "new\n", "script:755": "echo no shebang\n",
}

func shell(line string, more ...any) args {
	a := args{"_raw_params": line, "_uses_shell": true}
	for i := 0; i < len(more); i += 2 {
		a[more[i].(string)] = more[i+1]
	}
	return a
}

func TestEverydayTasksAreServed(t *testing.T) {
	eachCore(t, func(t *testing.T, o *oracle) {
		tasks := map[string][]args{
			"file": {
				{"path": "srv/app/logs", "state": "directory", "mode": "0750"},
				{"path": "etc/sites", "state": "directory", "mode": "u=rwX,go=", "recurse": true},
				{"path": "etc/enabled/app", "src": "../sites/app", "state": "link"},
				{"path": "etc/current", "src": "$HOME", "state": "link", "force": true},
				{"path": "etc/enabled/later", "src": "nowhere", "state": "link", "force": true, "follow": false},
				{"path": "etc/binary", "_diff_peek": true}, {"path": "etc/nearly-text", "_diff_peek": true}, {"path": "missing", "_diff_peek": true},
				{"path": "etc", "state": "absent", "_ansible_diff": true},
				{"dest": "etc/", "_original_basename": "fstab", "state": "file", "recurse": false, "mode": nil},
			},
			"copy": {
				{"src": "upload", "dest": "etc/fstab", "mode": "0640", "follow": false, "_original_basename": "x", "checksum": "389cc6b7ae5a659383eab5dfc253764eccf84732"},
				{"src": "upload", "dest": "etc/", "mode": nil, "_original_basename": "app.conf", "backup": true},
			},
			"lineinfile": {
				{"path": "etc/sshd_config", "regexp": `^#?\s*Port\b`, "line": "Port 2222"},
				{"path": "etc/sshd_config", "line": "UseDNS no", "insertbefore": "^Match", "firstmatch": "yes"},
				{"path": "etc/sshd_config", "line": "PermitRootLogin yes", "validate": "false %s", "backup": true},
				{"path": "etc/fstab", "regexp": `\sswap\s`, "state": "absent"},
				{"path": "etc/new/file", "line": "a", "create": true, "mode": 0o600},
			},
			"blockinfile": {{"path": "etc/sshd_config", "block": "Match User b\n  X11Forwarding no\n", "marker": "# {mark} b"}},
			"replace":     {{"path": "etc/fstab", "regexp": `^([^#].*?\sswap\s+sw\s+.*)$`, "replace": `# \1`}},
			"stat":        {{"path": "etc/fstab"}, {"path": "missing"}, {"path": "/dev/null"}, {"path": "etc/current"}},
			"slurp":       {{"src": "etc/latin1"}, {"path": "etc/current/app"}},
			"command": {
				{"argv": []string{"printf", "%s|", "a b", "$HOME", "~"}},
				{"_raw_params": "cat", "stdin": "é"},
				{"_raw_params": "cat", "stdin": "x\n\n", "stdin_add_newline": false, "strip_empty_ends": false},
				{"_raw_params": "./fstab", "chdir": "etc", "removes": "missing"},
				shell(`printf 'a\377\0\302\205\360\237\230\200\r\n'; echo oops >&2; exit 3`),
				shell("kill -9 $$"),
				shell("echo $0 ${BASH_VERSION:+bash}", "executable", "/bin/bash"),
				shell("pwd; umask; env | sort; ls /proc/self/fd; grep SigBlk /proc/self/status; ulimit -n; echo x >made", "chdir", "etc"),
				shell("seq 100000; seq 100000 >&2"),
				shell("echo early; (sleep 3; echo late) &"),
			},
		}
		if o.version >= "2.19" {
			tasks["command"] = append(tasks["command"], args{"cmd": "echo a"})
		}
		if o.version >= "2.17" {
			tasks["stat"] = append(tasks["stat"], args{"path": "etc/fstab", "get_size": false, "_ansible_ignore_unknown_opts": true})
		}
		for module, all := range tasks {
			for _, a := range all {
				if declined := o.run(trial{module: module, args: a, files: host}); declined != "" {
					t.Errorf("%s %v was declined: %s", module, a, declined)
				}
			}
		}
	})
}

func TestWhatCannotBeExactIsDeclined(t *testing.T) {
	o := &oracle{Lab: useLab(t), t: t, version: "2.20.3"}
	for reason, c := range map[string]trial{
		"does not have":    {module: "find", args: args{"paths": "etc"}},
		"pth is unknown":   {module: "file", args: args{"pth": "etc"}},
		"option setype":    {module: "file", args: args{"path": "etc", "setype": "etc_t"}},
		"option path":      {module: "file", args: args{"path": "~root/x", "state": "directory"}},
		"state is not":     {module: "file", args: args{"path": "x", "state": "touch"}},
		"option line":      {module: "lineinfile", args: args{"path": "etc/fstab", "line": 1.5}},
		"Unix line ends":   {module: "lineinfile", args: args{"path": "etc/dos", "line": "c"}},
		"not UTF-8":        {module: "replace", args: args{"path": "etc/latin1", "regexp": "c"}},
		"Python's own":     {module: "replace", args: args{"path": "etc/fstab", "regexp": "(?<=a) "}},
		"validate":         {module: "lineinfile", args: args{"path": "etc/fstab", "line": "c", "validate": "true %s"}},
		"not a plain file": {module: "lineinfile", args: args{"path": "/dev/null", "line": "c"}},
		"checksum":         {module: "copy", args: args{"src": "upload", "dest": "x", "checksum": "0"}},
		"cannot be start":  {module: "command", args: args{"_raw_params": "./script"}},
		"hidden by no_log": {module: "file", args: args{"secret": "x", "_ansible_no_log": true}},
	} {
		c.files = host
		if declined := o.run(c); !strings.Contains(declined, reason) {
			t.Errorf("%s %v: declined with %q, want %q", c.module, c.args, declined, reason)
		}
	}

	edit := args{"path": "etc/fstab", "line": "c"}
	must(t, os.Link("etc/fstab", "twin"))
	wantDeclined(t, "lineinfile", edit, "hard links")
	must(t, os.Remove("twin"))
	if unix.Setxattr("etc/fstab", "user.note", []byte("x"), 0) == nil {
		wantDeclined(t, "lineinfile", edit, "extended attributes")
	}
	wantDeclined(t, "lineinfile", args{"path": "etc/fstab", "line": "x", "search_string": "a", "backrefs": false}, "both are given")
	wantDeclined(t, "blockinfile", args{"path": "etc/fstab", "block": "x", "insertafter": "a", "insertbefore": nil}, "both are given")
	wantDeclined(t, "command", args{"cmd": "true", "argv": nil}, "twice")
	wantDeclined(t, "file", args{"path": "etc/fstab", "state": nil}, "do not go together")
	t.Setenv("LC_ALL", "xx_XX.UTF-8")
	wantDeclined(t, "command", shell("true"), "locale")
	o.version = "2.18.1"
	if declined := o.run(trial{module: "stat", args: args{"path": "etc"}}); !strings.Contains(declined, "2.19 and 2.20") {
		t.Errorf("an untested core: %q", declined)
	}
}

func wantDeclined(t *testing.T, module string, a args, reason string) {
	t.Helper()
	if _, declined := Serve(t.Context(), taskOf(module, a, Settings{})); !strings.Contains(declined, reason) {
		t.Errorf("%s %v: declined with %q, want %q", module, a, declined, reason)
	}
}

func taskOf(module string, a args, settings Settings) Task {
	return Task{Module: "ansible.builtin." + module, Version: "2.20.3", Args: appendJSON(nil, a), Settings: settings}
}

func TestTasksAreLoggedUnlessSecret(t *testing.T) {
	syslogSocket = useLab(t).Path("log")
	defer func() { syslogSocket = "" }()
	log, err := net.ListenPacket("unixgram", syslogSocket)
	must(t, err)
	defer log.Close()
	Serve(t.Context(), taskOf("command", shell(": secret", "_ansible_no_log", true), Settings{}))
	Serve(t.Context(), taskOf("command", shell(": https://me:secret@host", "_ansible_syslog_facility", "LOG_LOCAL0", "_ansible_module_name", "shell"), Settings{}))

	message := make([]byte, 4096)
	size, _, err := log.ReadFrom(message)
	must(t, err)
	if got := string(message[:size]); !strings.HasPrefix(got, "<134>ansible-shell[") || !strings.Contains(got, "https://me:***@host") {
		t.Errorf("the first message is %q", got)
	}
}
