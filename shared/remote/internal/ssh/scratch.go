package ssh

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
)

// maxScratchParent leaves room for the agent's socket, whose path has about 100 bytes at most.
const maxScratchParent = 64

var plain = regexp.MustCompile(`^/[\w./+-]*$`)

// plainPath returns a name for a file that ssh takes literally. It expands % and
// ${} in the path of a key, and for a jump host it gives the path of its
// configuration to a shell, unquoted. So an unusual path goes by a symlink, as do
// the files beside it that have one of the suffixes.
func (c *Command) plainPath(path, linkName string, suffixes ...string) (string, error) {
	path, err := account.Absolute(path)
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil || plain.MatchString(path) {
		return path, err
	}
	link, err := c.scratchPath(linkName)
	for _, suffix := range append(suffixes, "") {
		if err == nil {
			err = os.Symlink(path+suffix, link+suffix)
		}
	}
	return link, err
}

func (c *Command) scratchPath(name string) (path string, err error) {
	if c.scratch == "" {
		parent := os.TempDir()
		if !plain.MatchString(parent) || len(parent) > maxScratchParent {
			parent = "/tmp"
		}
		c.scratch, err = os.MkdirTemp(parent, "ensure-ssh")
	}
	return filepath.Join(c.scratch, name), err
}

// WithoutScratch drops the lines of a message that name the command's scratch
// files, which are gone by the time that someone reads it.
func (c *Command) WithoutScratch(message string) string {
	var kept strings.Builder
	for line := range strings.Lines(message) {
		if c.scratch == "" || !strings.Contains(line, c.scratch) {
			kept.WriteString(line)
		}
	}
	if c.bastion != nil {
		return c.bastion.WithoutScratch(kept.String())
	}
	return kept.String()
}
