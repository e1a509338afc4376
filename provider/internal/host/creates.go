package host

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

// thisRun starts the token of each resource that this process creates. If the
// process is killed, a host can then tell the tokens that Terraform may have lost.
var thisRun = rand.Text()[:12]

// newToken is short, since Terraform rewrites its whole state after each resource.
func newToken() string { return thisRun + "." + rand.Text()[:13] }

// creates holds the hosts on which this run has created something, and those
// where it does not know what became of a create.
type creates struct{ begun, unanswered set[engine.Host] }

func (c *creates) note(host engine.Host, err error) {
	c.begun.add(host)
	if unreachable(err) || errors.Is(err, context.Canceled) {
		c.unanswered.add(host)
	}
}

// confirm tells the hosts that Terraform has heard of every create. Terraform
// gives a provider two seconds to end.
func (c *creates) confirm() {
	ctx, cancel := context.WithTimeout(context.Background(), 1500*time.Millisecond)
	defer cancel()
	var all sync.WaitGroup
	for member := range c.begun.members.Range {
		if host := member.(engine.Host); !c.unanswered.has(host) {
			all.Go(func() { _, _ = host.Apply(ctx, engine.Request{Stored: thisRun}) }) // nobody is left to tell
		}
	}
	all.Wait()
}
