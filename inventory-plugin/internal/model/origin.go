package model

import (
	"fmt"
	"strconv"
)

// Origin says where something was written.
type Origin struct {
	File      string `json:"file"`
	Line      int    `json:"line,omitempty"`     // 0 when the source has no lines
	Resource  string `json:"resource,omitempty"` // the Terraform address, for what comes from state
	Encrypted bool   `json:"-"`                  // the whole file is a vault
}

// At returns the origin of another line of the same file.
func (o Origin) At(line int) Origin {
	o.Line = line
	return o
}

func (o Origin) String() string {
	switch {
	case o.Resource != "":
		return o.File + " (" + o.Resource + ")"
	case o.Line > 0:
		return o.File + ":" + strconv.Itoa(o.Line)
	}
	return o.File
}

// Errorf returns an error that leads with the origin.
func (o Origin) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", o, fmt.Errorf(format, args...))
}
