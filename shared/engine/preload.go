package engine

import (
	"encoding/json"
	"sync/atomic"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/intent"
)

// preloaded waits for the next engine that records in the same file.
var preloaded atomic.Pointer[store]

// Preload lets a short-lived program spend a few idle milliseconds on what its first
// write would wait for. It takes no lock and changes no result: the engine reads the
// state file again, and is only spared from parsing the same bytes.
func Preload(config Config) {
	const maxSize = 512 << 10
	e, err := New(config)
	if err != nil || e.store.inMemory {
		return
	}
	_, _ = json.Marshal([]any{history.Record{}, history.Usage{}, intent.Intent{}}) // a type's first use is slow
	if info, _ := fsys.Lstat(e.store.path); info.Size > maxSize {
		return
	}
	if _, err := e.store.load(); err == nil {
		e.store.present.entries.Bytes() // which keeps each entry's JSON
		preloaded.Store(e.store)
	}
}
