package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

func TestPurgeClearsOurOwnStrayFiles(t *testing.T) {
	for _, record := range []bool{true, false} {
		r := newRig(t)
		r.configure(engine.Config{Record: &record})
		for _, name := range []string{"src/a", "src/b", "dst/a", "dst/.a.ensure-tmp", "dst/.b.ensure-tmp", "dst/.b.ensure-check/b", "dst/.left.ensure-tmp"} {
			r.Write(name, name)
		}
		r.must(os.Link(r.Path("dst/a"), r.Path("dst/.a.ensure-undo")))
		report, err := r.try(of("tree", "dst", "source", "src", "purge", true))
		r.must(err)
		r.want("warnings", report.Warnings, []string(nil))
		r.want("files", r.names(), []string{"dst", "dst/a", "dst/b", "src", "src/a", "src/b"})

		r.Write("dst/.a.ensure-undo", "")
		_, err = r.try(of("tree", "dst", "source", "src"))
		r.must(err)
		r.want("left by a run that changes nothing", r.Exists("dst/.a.ensure-undo"), false)
	}
}

func TestHardLinksAreRemovedTogether(t *testing.T) {
	r := newRig(t)
	r.Write("src/kept", "")
	for _, name := range []string{"d/a", "d/sub/b", "dst/a", "dst/b", "x", "y"} {
		r.must(os.MkdirAll(filepath.Dir(r.Path(name)), 0o755))
		r.must(os.Link(r.Write("stays", "x"), r.Path(name)))
	}
	r.apply(of("dir", "d", "state", "absent", "recursive", true), of("tree", "dst", "source", "src", "purge", true, "force", true),
		of("file", "x", "state", "absent"), of("file", "y", "state", "absent"))
	r.want("files", r.names(), []string{"dst", "dst/kept", "src", "src/kept", "stays"})
	r.wantFile("stays", "x")
}

func TestWhatAnotherProgramMakesAtTheLastMomentStays(t *testing.T) {
	for name, c := range map[string]struct {
		spec spec
		// theirs is written just before the engine's call of this name.
		call, theirs string
	}{
		"a new file":          {file("d/new", "ours"), "create new", "d/new"},
		"a new line":          {line("d/new", "ours"), "create new", "d/new"},
		"a new link":          {of("link", "d/new", "target", "f"), "create new", "d/new"},
		"a replaced file":     {file("d/f", "ours"), "create .f.ensure-undo", "d/f"},
		"a removed file":      {of("file", "d/f", "state", "absent"), "create z", "d/f"},
		"a removed directory": {of("dir", "d", "state", "absent", "recursive", true), "create z", "d/new"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Write("d/f", "old")
			want := r.contents()
			want["/"+c.theirs] = "-rw-r--r-- theirs"
			r.intercept(func(op, path string) error {
				if op+" "+filepath.Base(path) == c.call {
					r.Write(c.theirs, "theirs")
				}
				return nil
			})
			_, err := r.try(c.spec, file("z", "published first"))
			r.want("refused", strings.Contains(fmt.Sprint(err), "was changed after it was read"), true)
			r.want("the folder", r.contents(), want)
			r.want("claims", r.claims(), []string(nil))
		})
	}
}

func TestCandidateHasItsNameAndNeighboursButIsNotIncluded(t *testing.T) {
	r := newRig(t)
	r.Write("conf.d/types", "neighbour")
	r.Write("conf.d/a.conf", "old")
	script := r.Write("check", `test "${1##*/}" = a.conf && cat "$1" "${1%/*}/types" "${1%/*}/b.conf" >`+r.Path("seen")+
		"\nls -A "+r.Path("conf.d")+" | grep 'conf$' >"+r.Path("included"))
	r.apply(file("conf.d/a.conf", "new ", "validate", "sh "+script+" %s"), file("conf.d/b.conf", " too", "validate", "true %s"))
	r.wantFile("seen", "new neighbour too")
	r.wantFile("included", "a.conf\n")

	terraform := r.Command("terraform").Path
	r.apply(file("main.tf", "a = 1\n", "validate", terraform+" fmt -check %s"))
	_ = r.refuse("did not accept", file("main.tf", "a   = 1\n", "validate", terraform+" fmt -check %s"))
}

func TestValidatorsOutputIsBounded(t *testing.T) {
	r := newRig(t)
	err := r.refuse("did not accept", file("f", "", "validate", "sh -c 'echo $0; yes | head -c 20000000; false' %s"))
	r.want("the error is short, and names the real path", len(err.Error()) < 5000 && strings.Contains(err.Error(), "\n"+r.Path("f")+"\ny\n"), true)
}

// An endless source has a file that never ends, and calls read for each piece.
type endless struct {
	source.Local
	read func()
}

func (e endless) Open(context.Context, string, string) (io.ReadCloser, error) {
	return io.NopCloser(e), nil
}

func (e endless) Read(p []byte) (int, error) {
	e.read()
	return len(p), nil
}

func TestStagingStopsWithinOnePiece(t *testing.T) {
	r := newRig(t)
	r.Write("source", "x")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request, pieces := r.request(of("file", "d/f", "source", "source")), 0
	request.Diff, request.Sources = false, endless{read: func() {
		pieces++
		if pieces == 3 {
			cancel()
		} else if pieces > 3 {
			panic("read on")
		}
	}}
	_, err := r.engine.Apply(ctx, request)
	r.want("stopped", errors.Is(err, context.Canceled), true)
	r.want("files", r.names(), []string{"source"})
}
