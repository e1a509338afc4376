package plugin

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// EnvPath is the environment variable that lists the plugin folders, separated
// by colons, when a front is given none.
const EnvPath = "ENSURE_PLUGIN_PATH"

var errClosed = errors.New("the plugins have been closed")

// A Set is the plugins in some folders. It starts each when it is first needed
// and keeps that one process. A plugin that has crashed or hung is not started
// again: every later call gets the same error at once.
//
// A Set may be used concurrently. Its processes end with Close or, failing
// that, with this process, however it ends.
type Set struct {
	find func(name string) (program string, err error)
	// limit bounds a plugin's start, and each call.
	limit time.Duration

	mu      sync.Mutex
	clients map[string]*client
	closed  bool
}

var _ kind.Plugins = (*Set)(nil)

// NewSet returns the plugins in dirs, of which the first to hold a name wins.
// With no dirs it uses those of [EnvPath], and otherwise none. It starts nothing.
func NewSet(dirs ...string) *Set {
	if len(dirs) == 0 {
		dirs = filepath.SplitList(os.Getenv(EnvPath))
	}
	// An empty entry would mean the working directory.
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return dir == "" })
	return newSet(func(name string) (string, error) { return findInDirs(dirs, name) })
}

// NewSetOfPrograms returns exactly the given plugins, for a front that has put
// them on the host itself. Each key is a name of the form ensure-kind-NAME, and
// its value the absolute path of that program.
func NewSetOfPrograms(programs map[string]string) *Set {
	programs = maps.Clone(programs)
	return newSet(func(name string) (string, error) { return findInPrograms(programs, name) })
}

func newSet(find func(name string) (string, error)) *Set {
	return &Set{find: find, limit: 30 * time.Second, clients: map[string]*client{}}
}

// Editor implements kind.Plugins. The editor's calls give up when ctx ends.
func (s *Set) Editor(ctx context.Context, name string) (kind.Editor, error) {
	c, err := s.client(name)
	if err != nil {
		return nil, err
	}
	if err := c.awaitStart(ctx); err != nil {
		return nil, err
	}
	return proxy{ctx, c}, nil
}

func (s *Set) client(name string) (*client, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	if s.clients[name] == nil {
		program, err := s.find(name)
		if err != nil {
			return nil, err
		}
		s.clients[name] = startClient(name, program, s.limit)
	}
	return s.clients[name], nil
}

// Close ends the plugins and whatever they started, and waits for that. Calls
// in progress fail. It may be called more than once.
func (s *Set) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, c := range s.clients {
		c.close()
	}
}
