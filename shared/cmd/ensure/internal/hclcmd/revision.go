package hclcmd

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// revision offers a file's updated text as a source. The engine opens it after
// any wait for a lock, just before it writes, so an edit made since the file
// was read is found there and not lost.
type revision struct{ *hclgen.Updated }

func (r revision) List(context.Context, string, []string) ([]source.File, error) {
	return []source.File{{Name: ".", Type: string(fsys.File), Size: int64(len(r.After)), SHA256: digest.Of(string(r.After))}}, nil
}

func (r revision) Open(ctx context.Context, path, _ string) (io.ReadCloser, error) {
	now, err := source.Local{}.List(ctx, path, []string{"*"})
	if err != nil {
		return nil, err
	}
	if now[0].SHA256 != digest.Of(string(r.Before)) {
		return nil, fmt.Errorf("%s was edited after it was read, and is left as it is; run the update again", path)
	}
	return io.NopCloser(bytes.NewReader(r.After)), nil
}
