// Package wire defines the calls between a client and `ensure-module serve`.
package wire

import (
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const (
	// Greeting and Version make the line that a server prints before its first frame.
	Greeting = "ensure-serve"
	Version  = "1"

	// A client sends something at least every PingInterval. A server that has
	// heard nothing for Patience ends, and so frees its locks.
	PingInterval = 15 * time.Second
	Patience     = 2 * time.Minute

	// ChunkSize is the most of one source file that is in memory at a time.
	ChunkSize = 1 << 20
)

// What a client asks of a server.
const (
	Apply      Method[On[Request], engine.Report]              = 1
	Destroy    Method[On[Ending], engine.Report]               = 2
	Observe    Method[On[Spec], engine.Observation]            = 3
	Verify     Method[On[engine.Receipt], []drift.Entry]       = 4
	Drift      Method[On[drift.Query], drift.Report]           = 5
	List       Method[On[engine.Selector], []state.Entry]      = 6
	Forget     Method[On[engine.Selector], []state.Entry]      = 7
	LockStatus Method[On[None], lock.Status]                   = 8
	Lock       Method[On[string], Lease]                       = 9
	Unlock     Method[int, None]                               = 10
	History    Method[On[engine.HistoryQuery], engine.History] = 20
	Repair     Method[On[engine.Repair], engine.Report]        = 21
	Undo       Method[On[engine.Undo], engine.Report]          = 22
	ReadDir    Method[On[string], []engine.Observation]        = 28
	ReadChunk  Method[On[FileOffset], FileChunk]               = 29
)

// What a server asks back while it serves a call.
const (
	Progress     Method[Count, None]            = 32
	ListSource   Method[Listing, []source.File] = 33
	OpenSource   Method[SourceFile, Chunk]      = 34
	ReadSource   Method[int, Chunk]             = 35
	CloseSource  Method[int, None]              = 36
	FindPlugin   Method[string, None]           = 37
	PluginLocate Method[Locating, kind.Setting] = 38
	PluginGet    Method[Edit, Found]            = 39
	PluginSet    Method[Edit, []byte]           = 40
	PluginRemove Method[Edit, []byte]           = 41
	Notice       Method[string, None]           = 63
)

// None stands for no argument or no result.
type None struct{}

// On is an argument for the engine that has this configuration.
type On[T any] struct {
	Config engine.Config
	Arg    T
	// WantsNotice asks for a call of Notice when the engine waits.
	WantsNotice bool
}

// A Request is an engine.Request, with its specs apart.
type Request struct {
	Request       engine.Request
	Specs         []Spec
	WantsProgress bool
}

// An Ending holds the arguments of Destroy.
type Ending struct {
	Instance engine.Instance
	Check    bool
}

// A Lease is a hold on the apply lock. Unlock takes its Handle.
type Lease struct {
	Handle   int
	ID       string
	Warnings []string
}

// A FileOffset is a place in a file of the server.
type FileOffset struct {
	Path   string
	Offset int64
}

// A FileChunk is the bytes at a FileOffset, and whether more may follow.
type FileChunk struct {
	Data []byte
	More bool
}

// A Count says how many of the changed paths are written.
type Count struct{ Done, Total int }

// A Listing holds the arguments of source.Reader's List.
type Listing struct {
	Path    string
	Exclude []string
}

// A SourceFile holds the arguments of source.Reader's Open.
type SourceFile struct{ Path, Name string }

// A Chunk is the next part of a source file.
type Chunk struct {
	Data []byte
	// Rest is the handle of what follows, or 0 at the end.
	Rest int
}

// Locating holds the arguments of a plugin's Locate.
type Locating struct {
	Plugin   string
	Options  Options
	Removing bool
}

// An Edit holds the arguments of a plugin's Get, Set or Remove.
type Edit struct {
	Plugin  string
	Content []byte
	At      kind.Address
	Value   string
}

// Found holds the results of a plugin's Get.
type Found struct {
	Value string
	Found bool
}
