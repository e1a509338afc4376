// Package revise rewrites a file that belongs to the user, through the engine.
// It records no claim, as their next edit is not drift.
package revise

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// A Revision is new text for a file, and the text that it was made from.
type Revision struct {
	Path          string
	Before, After []byte
}

// A Writer obeys the locks that its flags name. It may be used concurrently.
type Writer struct {
	cli.OptionFlags
	// Check writes nothing, and Diff asks for a diff.
	Check, Diff bool
	config      engine.Config
}

// AddFlags gives cmd the engine's flags. Decode must come before Write.
func (w *Writer) AddFlags(cmd *cobra.Command) {
	w.OptionFlags = cli.AddOptions(cmd, slices.DeleteFunc(w.config.Options(), func(o option.Option) bool { return o.Name == "record" }))
}

// Write refuses if the file has been edited since it was read.
func (w *Writer) Write(cmd *cobra.Command, r Revision) (diff string, err error) {
	path, err := filepath.Abs(r.Path)
	if err != nil {
		return "", err
	}
	config := w.config
	config.Record = new(false)
	host, err := engine.New(config)
	if err != nil {
		return "", err
	}
	file := &kind.File{Common: kind.Common{Path: path}, Source: path}
	report, err := host.Apply(cmd.Context(), engine.Request{Specs: kind.List{file}, Check: w.Check, Diff: w.Diff, Sources: revised(r)})
	cli.Warn(cmd, report.Warnings...)
	if err != nil {
		return "", err
	}
	return report.Resources[0].Diff, nil
}

// revised offers the new text as a source. The engine opens it after any wait
// for a lock, just before it writes, so a late edit is found there and not lost.
type revised Revision

func (r revised) List(context.Context, string, []string) ([]source.File, error) {
	return []source.File{{Name: ".", Type: string(fsys.File), Size: int64(len(r.After)), SHA256: digest.Of(r.After)}}, nil
}

func (r revised) Open(ctx context.Context, path, _ string) (io.ReadCloser, error) {
	now, err := source.Local{}.List(ctx, path, []string{"*"})
	if err != nil {
		return nil, err
	}
	if now[0].SHA256 != digest.Of(r.Before) {
		return nil, fmt.Errorf("%s was edited after it was read, and is left as it is; run the command again", path)
	}
	return io.NopCloser(bytes.NewReader(r.After)), nil
}
