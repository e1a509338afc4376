package engine

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Mending holds the options of both Repair and Undo.
type Mending struct {
	Check bool `json:"check,omitempty"`
	Diff  bool `json:"diff,omitempty"`
	// Validate is the command for files that were written under one, since none
	// is ever stored. Without it, such a file gets only bytes that one has seen.
	Validate string `json:"validate,omitempty"`
}

// checkMending finds what rules out a repair or an undo before anything is locked or created.
func (e *Engine) checkMending(m Mending) error {
	switch {
	case e.store.inMemory:
		return option.Advice("there is no history under {record=false}")
	case !e.hasState():
		return e.errNoState()
	}
	return kind.Validate(&kind.File{Common: kind.Common{Path: "any"}, Content: new(""), Write: kind.Write{Validate: m.Validate}})
}

// readPast is for a caller that holds the state file's lock.
func (e *Engine) readPast(m Mending) (plan.Past, history.Log, error) {
	store, err := history.Open(e.store.path)
	if err != nil {
		return plan.Past{}, history.Log{}, err
	}
	log, err := store.Read()
	return plan.Past{Sides: log.Sides(), Text: store.Text, Validate: m.Validate}, log, err
}
