// Package launch brings ensure-module to a target and starts it, all through
// the standard input and output of one command.
package launch

import (
	"bufio"
	_ "embed" // for the script
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
)

//go:embed launch.sh
var script string

// ErrEnded means that the command ended before the server had started.
var ErrEnded = errors.New("the command ended")

// Command returns the text for the target's login shell. It holds no user's
// text: all that varies goes through standard input.
func Command(sudo bool) string {
	var words []string
	for line := range strings.Lines(script) {
		if !strings.HasPrefix(line, "#") {
			words = append(words, strings.Fields(line)...)
		}
	}
	command := "/bin/sh -c '" + strings.Join(words, " ") + "'"
	if sudo {
		command = "sudo -n -H -- " + command
	}
	return "exec " + command
}

// Platform waits until Command runs, and returns its description of the target,
// for Start. What is printed before that goes to noise.
func Platform(out *bufio.Reader, noise io.Writer) (string, error) {
	_, target, err := await(out, noise, "ensure-platform")
	return target, err
}

// Start goes on from Platform. When it returns nil, in and out lead to a server.
func Start(in io.Writer, out *bufio.Reader, target string) error {
	cache, err := cacheSetting()
	if err != nil {
		return err
	}
	m, err := openModule(target)
	if err != nil {
		return err
	}
	defer m.file.Close()

	uploaded := false
	var next io.Reader = strings.NewReader("cache " + cache + "\nneed " + m.build + "\nrun serve\n")
	for {
		if _, err := io.Copy(in, next); err != nil {
			return ErrEnded
		}
		word, version, err := await(out, io.Discard,
			"ensure-miss", "ensure-send", "ensure-kept", "ensure-once", "ensure-nowhere", "ensure-failed", wire.Greeting)
		switch {
		case err != nil || word == "ensure-failed":
			return ErrEnded
		case word == "ensure-miss" && uploaded:
			return errors.New("ensure-module was put in the target's cache, but did not stay there unchanged")
		case word == "ensure-miss":
			next = strings.NewReader("put head " + m.build + "\n")
		case word == "ensure-send":
			next, uploaded = io.NewSectionReader(m.file, 0, m.size), true
		case word == "ensure-kept" || word == "ensure-once":
			next = strings.NewReader("run serve\n")
		case word == "ensure-nowhere":
			return errors.New("ensure-module cannot be kept on the target: it needs a directory that the user owns and can write, " +
				"with mode 0700, on a file system that allows execution; set ENSURE_CACHE to another parent")
		case version != wire.Version:
			return fmt.Errorf("%s speaks protocol %q and this program speaks %q; install both from one release", m.file.Name(), version, wire.Version)
		default:
			return nil
		}
	}
}

// await skips what login scripts print, up to a line that starts with one of words.
func await(out *bufio.Reader, noise io.Writer, words ...string) (word, rest string, err error) {
	for {
		line, err := out.ReadSlice('\n')
		word, rest, _ = strings.Cut(strings.TrimSpace(string(line)), " ")
		if err == nil && slices.Contains(words, word) {
			return word, rest, nil
		}
		_, _ = noise.Write(line)
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return "", "", ErrEnded
		}
	}
}

// cacheSetting reads ENSURE_CACHE as the collection does, for the script.
func cacheSetting() (string, error) {
	setting := os.Getenv("ENSURE_CACHE")
	switch strings.ToLower(setting) {
	case "":
		return "default", nil
	case "false", "off", "no", "none", "0":
		return "off", nil
	}
	if rooted := setting[0] == '/' || strings.HasPrefix(setting+"/", "~/"); !rooted || strings.Contains(setting, "\n") {
		return "", fmt.Errorf("ENSURE_CACHE: expected false, or a directory that starts with / or ~/, not %q", setting)
	}
	return setting, nil
}
