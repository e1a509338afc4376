package commit

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/shlex"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

const (
	// validateLimit keeps a stuck validator from holding the directory for good.
	validateLimit = 5 * time.Minute
	maxQuoted     = 4000
)

// Validates reports whether staging will run a command.
func (c *Change) Validates() bool {
	return c.Validate != nil && c.After.Type == fsys.File && c.Rewritten()
}

// validate shows each new version under its real name, since many validators go
// by the extension. It stands in a hidden directory, out of reach of an include
// such as *.conf, among links to its neighbours, which it may include itself.
func (b Batch) validate(ctx context.Context) error {
	type place struct{ dir, scratch string }
	checkDirs, candidates := map[place]string{}, map[*Change]string{}
	var checked []*Change
	for _, c := range b {
		if !c.Validates() {
			continue
		}
		at := place{filepath.Dir(c.Path), filepath.Dir(c.step.beside())}
		if checkDirs[at] == "" {
			checkDirs[at] = c.step.hidden(checkSuffix)
			if err := fsys.Mkdir(checkDirs[at], 0o755); err != nil {
				return err
			}
		}
		checked, candidates[c] = append(checked, c), filepath.Join(checkDirs[at], b.candidateName(c))
		if err := fsys.Rename(c.step.hidden(tempSuffix), candidates[c]); err != nil {
			return err
		}
	}
	for at, checkDir := range checkDirs {
		names, _ := fsys.Names(at.dir)
		for _, name := range names {
			if !IsHidden(name) {
				// A candidate has the name already, or the file system has no links.
				_ = fsys.Symlink(filepath.Join(checkDir, name), filepath.Join(at.dir, name))
			}
		}
	}
	err := Each(ctx, checked, func(ctx context.Context, c *Change) (err error) {
		for _, command := range c.Validate {
			if err == nil {
				err = c.validate(ctx, command, candidates[c])
			}
		}
		return err
	})
	for _, c := range checked {
		if err == nil {
			err = fsys.Rename(candidates[c], c.step.hidden(tempSuffix))
			c.staged, _ = fsys.Lstat(c.step.hidden(tempSuffix)) // which a validator may have formatted
		}
	}
	for _, checkDir := range checkDirs {
		err = errors.Join(err, fsys.RemoveAll(checkDir))
	}
	return err
}

// candidateName adds the extension of the symlink by which a file was named, if
// that takes no neighbour's name.
func (b Batch) candidateName(c *Change) string {
	path := c.Path + c.Extension
	if c.Extension == "" || c.Extension == filepath.Ext(c.Path) || fsys.Exists(path) || slices.ContainsFunc(b, func(other *Change) bool { return other.Path == path }) {
		path = c.Path
	}
	return filepath.Base(path)
}

// validate splits the command before it puts the path in, so that no path can
// become more than one word.
func (c *Change) validate(ctx context.Context, command, candidate string) error {
	words, err := shlex.Split(command)
	if err != nil {
		return err
	}
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "%s", candidate)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, validateLimit, fmt.Errorf("it ran for over %v", validateLimit))
	defer cancel()
	var output head
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, 250*time.Millisecond
	err = cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) { // it passed, and a child of it keeps the output open
		return nil
	}
	if ctx.Err() != nil {
		return fmt.Errorf("validate (%s) was stopped, so nothing was changed: %w", words[0], context.Cause(ctx))
	}
	said := strings.TrimSpace(strings.ReplaceAll(string(output), filepath.Dir(candidate), filepath.Dir(c.Path)))
	if said != "" && c.Sensitive {
		said = "(its output is hidden, since the file is sensitive)"
	}
	if said != "" {
		said = "\n" + said
	}
	return fmt.Errorf("validate (%s) did not accept the new %s, so nothing was changed: %w%s", words[0], c.Path, err, said)
}

// A head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxQuoted-len(*h))]...)
	return len(p), nil
}
