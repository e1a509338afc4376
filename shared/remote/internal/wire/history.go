package wire

import "github.com/ensure-suite/terraform-provider-ensure/shared/engine"

// What a client asks of a server's past.
const (
	History Method[On[engine.HistoryQuery], engine.History] = 20
	Repair  Method[On[engine.Repair], engine.Report]        = 21
	Undo    Method[On[engine.Undo], engine.Report]          = 22
)
