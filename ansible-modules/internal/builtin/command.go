package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/expand"
)

var commandOptions = []option{
	{name: "_raw_params", is: text}, {name: "cmd", is: text, since: core219}, {name: "argv", is: raw},
	{name: "_uses_shell", is: boolean, fallback: false}, {name: "executable", is: text}, {name: "chdir", is: pathText},
	{name: "creates", is: pathText}, {name: "removes", is: pathText}, {name: "expand_argument_vars", is: boolean, fallback: true},
	{name: "stdin", is: text}, {name: "stdin_add_newline", is: boolean, fallback: true}, {name: "strip_empty_ends", is: boolean, fallback: true},
}

func runCommand(ctx context.Context, t *task) (result, error) {
	shown, argv, err := t.commandLine()
	if err != nil {
		return nil, err
	}
	if t.has("chdir") && !isDir(t.text("chdir")+"/.") {
		return nil, errors.New("chdir cannot be entered")
	}
	r := result{"changed": false, "cmd": shown, "rc": 0, "stdout": "", "stderr": "", "msg": "", "start": nil, "end": nil, "delta": nil}
	skipped, err := t.skipCommand(r)
	if skipped || err != nil {
		return r, err
	}

	stdin := t.text("stdin")
	if stdin != "" && t.flag("stdin_add_newline") {
		stdin += "\n"
	}
	p, err := newProcess(ctx, argv, t.text("chdir"), stdin)
	if err != nil {
		return nil, err
	}
	t.log() // the command may never return
	t.watch.Start(ctx)
	start := time.Now().Truncate(time.Microsecond)
	stdout, stderr, code, err := p.run()
	if err != nil {
		return nil, errors.New("the program cannot be started")
	}
	end := time.Now().Truncate(time.Microsecond)

	if t.flag("strip_empty_ends") {
		stdout, stderr = strings.TrimRight(stdout, "\r\n"), strings.TrimRight(stderr, "\r\n")
	}
	const layout = "2006-01-02 15:04:05.000000"
	r["changed"], r["rc"], r["stdout"], r["stderr"] = true, code, stdout, stderr
	r["start"], r["end"], r["delta"] = start.Format(layout), end.Format(layout), formatDelta(end.Sub(start))
	if code != 0 {
		r["failed"], r["msg"] = true, "non-zero return code"
	}
	return r, nil
}

func formatDelta(d time.Duration) string {
	return fmt.Sprintf("%d:%02d:%02d.%06d", d/time.Hour, d/time.Minute%60, d/time.Second%60, d/time.Microsecond%1e6)
}

// commandLine returns the command as the result shows it, and as it is run.
func (t *task) commandLine() (shown any, argv []string, err error) {
	line := t.text("_raw_params") + t.text("cmd")
	list, _ := t.options["argv"].([]any)
	byLine := strings.TrimSpace(line) != ""
	isTwice := t.given["_raw_params"] && t.given["cmd"] || t.given["argv"] && (t.given["_raw_params"] || t.given["cmd"])
	if isTwice || byLine == t.has("argv") {
		return nil, nil, errors.New("the command is missing, or given twice")
	}
	if t.flag("_uses_shell") {
		shell, _ := t.internal["shell_executable"].(string)
		if !byLine {
			return nil, nil, errors.New("argv for a shell is not served")
		}
		return line, []string{cmp.Or(t.text("executable"), shell, "/bin/sh"), "-c", line}, nil
	}

	words, ok := splitWords(line)
	for _, member := range list {
		word, isText := member.(string)
		words, ok = append(words, word), ok && isText && !strings.Contains(word, "\ufffd")
	}
	if !ok || len(words) == 0 || t.has("executable") {
		return nil, nil, errors.New("the words of the command are not served")
	}
	for _, word := range words {
		if t.flag("expand_argument_vars") {
			word = expand.Path(word)
			if strings.HasPrefix(word, "~") {
				return nil, nil, errors.New("another user's home is not served")
			}
		}
		argv = append(argv, word)
	}
	return words, argv, nil
}

// splitWords reads quotes and backslashes as a shell does, but knows no
// comments, and inside double quotes escapes only the quote and the backslash.
func splitWords(line string) (words []string, ok bool) {
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '\'':
			i++
			if i == len(line) {
				return nil, false
			}
			if quote == '"' && line[i] != '"' && line[i] != '\\' {
				word = append(word, c)
			}
			word, inWord = append(word, line[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0:
			if inWord {
				words = append(words, string(word))
			}
			word, inWord = nil, false
		default:
			word, inWord = append(word, c), true
		}
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, quote == 0
}

// skipCommand completes the result of a command that a guard or check mode keeps from running.
func (t *task) skipCommand(r result) (skipped bool, err error) {
	for _, guard := range []struct {
		option string
		skipIf bool
		reason string
	}{{"creates", true, "exists"}, {"removes", false, "does not exist"}} {
		path := t.text(guard.option)
		if path == "" {
			continue
		}
		if strings.ContainsAny(path, "*?[") || strings.HasSuffix(path, "/") {
			return false, errors.New("a pattern in creates or removes is not served")
		}
		if _, err := os.Lstat(join(t.text("chdir"), path)); (err == nil) == guard.skipIf {
			verb := "Did"
			if t.check {
				verb = "Would"
			}
			r["msg"] = fmt.Sprintf("%s not run command since '%s' %s", verb, path, guard.reason)
			r["stdout"] = fmt.Sprintf("skipped, since %s %s", path, guard.reason)
			return true, nil
		}
	}
	if t.check {
		r["msg"] = "Command would have run if not in check mode"
		if t.has("creates") || t.has("removes") {
			r["changed"] = true
		} else {
			r["skipped"] = true
		}
	}
	return t.check, nil
}
