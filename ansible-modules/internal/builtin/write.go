package builtin

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/record"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A refusal fails the task. Any other error passes it to Ansible's module.
type refusal struct{ error }

// errStale means that the file changed between a module's read and the engine's turn.
var errStale = errors.New("another program keeps changing the file")

// checkLock keeps a task from writing under another's apply lock, by either route.
func (t *task) checkLock(ctx context.Context) error {
	if t.check {
		return nil
	}
	host, err := t.settings.Open(false)
	if err != nil {
		return nil // the recording will say why
	}
	_, held := host.Obey(ctx)
	if held == nil {
		return nil
	}
	// This is slow, as it also asks the kernel for its locks.
	status, err := host.LockStatus(ctx)
	// A play may lift its own maintenance switch.
	if err != nil || !status.Locked || status.Path == record.Resolve(t.text("path")) {
		return nil
	}
	return refusal{held}
}

// write has the engine make the changes, all or none. It claims nothing: what
// a task wants of a file is less than all that is written here.
func (t *task) write(ctx context.Context, writes kind.List, content source.Reader) error {
	if t.check || len(writes) == 0 {
		return nil
	}
	request := engine.Request{Specs: writes, Sources: content}
	if err := t.settings.Permit(ctx, request); err != nil {
		return refusal{err}
	}
	host, err := t.settings.Open(false)
	if err != nil {
		return err
	}
	t.watch.Start(ctx, record.PathsOf(writes)...)
	for _, spec := range writes {
		t.watch.See(spec.Base().Path, !spec.Base().Wanted())
	}
	if _, err := host.Apply(ctx, request); err != nil {
		if locked := t.checkLock(ctx); locked != nil {
			return locked
		}
		return fmt.Errorf("the engine would not write: %w", err)
	}
	return nil
}

// planContent gives a file new bytes and these attributes.
func (t *task) planContent(n node, next attributes) (kind.List, error) {
	if t.flag("backup") && n.exists() || t.has("validate") {
		return nil, errors.New("a change with backup or validate is not served")
	}
	if n.exists() {
		if err := n.checkReplaceable(); err != nil {
			return nil, err
		}
	}
	return kind.List{&kind.File{Common: kind.Common{Path: n.path}, Attrs: next.spec(), Source: "/content"}}, nil
}

// content is the source of a file that planContent plans. The engine opens it
// during its turn on the file's directory.
type content struct {
	size   int64
	sha256 string
	open   func() (io.ReadCloser, error)
}

func (c content) List(context.Context, string, []string) ([]source.File, error) {
	return []source.File{{Name: ".", Type: state.TypeFile, Size: c.size, SHA256: c.sha256}}, nil
}

func (c content) Open(context.Context, string, string) (io.ReadCloser, error) { return c.open() }
