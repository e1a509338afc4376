package builtin

import (
	"context"
	"encoding/base64"
	"errors"
	"os"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

var slurpOptions = []option{{name: "src", is: pathText, aliases: []string{"path"}}}

func runSlurp(_ context.Context, t *task) (result, error) {
	path := t.text("src")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("the source is not a plain file")
	}
	data, err := input.ReadFile(path, maxRead)
	if err != nil {
		return nil, errors.New("the file is unreadable, or too large")
	}
	return result{"content": base64.StdEncoding.EncodeToString(data), "source": path, "encoding": "base64"}, nil
}
