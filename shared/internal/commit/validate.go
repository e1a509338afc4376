package commit

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/google/shlex"
)

// validateLimit keeps a stuck validator from holding the directory for good.
const validateLimit = 5 * time.Minute

// validate splits the command before it puts the path in, so that no path can
// become more than one word.
func (c *Change) validate(ctx context.Context, command string) error {
	words, err := shlex.Split(command)
	if err != nil {
		return err
	}
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "%s", c.pending.Temp)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, validateLimit, fmt.Errorf("it ran for over %v", validateLimit))
	defer cancel()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return fmt.Errorf("validate (%s) was stopped, so nothing was changed: %w", words[0], context.Cause(ctx))
	}
	said := strings.TrimSpace(strings.ReplaceAll(string(output), c.pending.Temp, c.Path))
	if said != "" && c.Sensitive {
		said = "(its output is hidden, since the file is sensitive)"
	}
	if said != "" {
		said = fmt.Sprintf("\n%.4000s", said)
	}
	return fmt.Errorf("validate (%s) did not accept the new %s, so nothing was changed: %w%s", words[0], c.Path, err, said)
}
