// Package hcltask is the module ensure.core.hcl.
package hcltask

import (
	"context"
	"errors"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
)

// Run runs one task.
func Run(context.Context, protocol.Request) (protocol.Result, error) {
	return protocol.Result{}, errors.ErrUnsupported
}
