package action

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// CheckPaths reports a path of an option that can name nothing, or cannot be recorded.
func CheckPaths(name string, paths ...string) error {
	if slices.ContainsFunc(paths, func(p string) bool { return p == "" || strings.Contains(p, "\x00") || !utf8.ValidString(p) }) {
		return option.Errorf(name, "a path must be UTF-8 text that is not empty, and has no NUL byte")
	}
	return nil
}

// Absolute returns the form of a path that is recorded. A relative one is in dir.
func Absolute(dir, path string) (string, error) {
	if dir != "" && !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
		path = dir + "/" + path
	}
	path, err := account.Absolute(path)
	if strings.Contains(path, "..") { // which may follow a symlink
		return path, err
	}
	return filepath.Clean(path), err
}

// Watching returns a claim's Watch.
func Watching(dir string, paths []string, effect string) (watch map[string]string, err error) {
	for _, path := range paths {
		path, err = Absolute(dir, path)
		if err != nil {
			return nil, err
		}
		Set(&watch, path, effect)
	}
	return watch, nil
}

// WatchedAmong returns the first of some resolved paths that the claim watches, or "".
func (c Claim) WatchedAmong(paths []string) string {
	var roots []string
	for watched := range c.Watch {
		roots = append(roots, watched)
		if node, err := view.New().Follow(watched); err == nil {
			roots = append(roots, node.Path)
		}
	}
	for _, path := range paths {
		if slices.ContainsFunc(roots, func(root string) bool { return fsys.Within(path, root) }) {
			return path
		}
	}
	return ""
}

// A Sight is how a watched file or folder stands.
type Sight struct {
	// Digest covers names and content, through symlinks, and no attribute.
	Digest string
	// Written is the latest time of modification in it. Touched also counts a file
	// that was moved into place, or copied with its times.
	Written, Touched time.Time
}

// Look reads a watched path. It warns of one that has never been there, since a
// misspelt path would have no other effect.
func (s *Step) Look(ctx context.Context, path string) (Sight, error) {
	w := watcher{ctx: ctx, disk: s.Disk, sum: sha256.New(), entered: map[*view.Node]bool{}}
	node, err := s.Disk.Follow(path)
	if err == nil {
		err = w.add(node, ".")
	}
	if err != nil {
		return Sight{}, fmt.Errorf("cannot read the watched %s: %w", path, err)
	}
	for way := path; way != "/"; way = filepath.Dir(way) {
		if link, err := s.Disk.At(way); err == nil && link.After.Type == fsys.Link {
			w.addTimes(link)
		}
	}
	if !node.After.Exists() {
		w.addRemoval(node)
		if _, known := s.Record.Seen[path]; !known && !s.Tentative && s.Claim.Watch[path] != "" {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s watches %s, which does not exist", s.Record.Name, path))
		}
	}
	if s.WatchedWillChange {
		return Sight{Digest: "unknown", Written: time.Now(), Touched: time.Now()}, nil
	}
	w.Digest = hex.EncodeToString(w.sum.Sum(nil))
	return w.Sight, nil
}

type watcher struct {
	Sight
	ctx     context.Context
	disk    *view.View
	sum     hash.Hash
	entered map[*view.Node]bool
}

func (w *watcher) add(node *view.Node, name string) (err error) {
	if w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	w.addTimes(node)
	var content string
	switch node.After.Type {
	case fsys.Link:
		if target, err := w.disk.Follow(node.Path); err == nil {
			return w.add(target, name)
		}
		content = node.After.Content.String()
	case fsys.File:
		content, err = node.After.Content.Digest()
	case fsys.Dir:
		err = w.addChildren(node, name)
	case fsys.Missing, fsys.Other:
	}
	_, _ = fmt.Fprintf(w.sum, "%q %s %q\n", name, node.After.Type, content)
	return err
}

func (w *watcher) addChildren(dir *view.Node, name string) error {
	if w.entered[dir] {
		return nil
	}
	w.entered[dir] = true
	children, err := dir.Children()
	for _, child := range children {
		if err == nil && !commit.IsHidden(child.Path) {
			err = w.add(child, name+"/"+filepath.Base(child.Path))
		}
	}
	return err
}

func (w *watcher) addTimes(node *view.Node) {
	written, touched := timesOf(node)
	w.Written, w.Touched = later(w.Written, written), later(w.Touched, touched)
}

// addRemoval takes the last change of the nearest folder for the time that a path went.
func (w *watcher) addRemoval(node *view.Node) {
	for !node.After.Exists() && node.Parent != nil {
		node = node.Parent
	}
	_, touched := timesOf(node)
	w.Touched = later(w.Touched, touched)
}

func timesOf(node *view.Node) (written, touched time.Time) {
	if node.Planned {
		return time.Now(), time.Now()
	}
	var stat unix.Stat_t
	if unix.Lstat(node.Path, &stat) != nil {
		return written, touched
	}
	written, touched = time.Unix(stat.Mtim.Unix()), time.Unix(stat.Ctim.Unix())
	if written.After(touched) { // it was dated ahead
		written = touched
	}
	return written, touched
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
