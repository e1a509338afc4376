package model

import "fmt"

// Finding is something that Ansible accepts, but that its author probably did not mean.
type Finding struct {
	Origin
	Rule    Rule   `json:"rule"`
	Message string `json:"message"`
}

// Finding returns a finding at the origin.
func (o Origin) Finding(rule Rule, format string, args ...any) Finding {
	return Finding{Origin: o, Rule: rule, Message: fmt.Sprintf(format, args...)}
}

func (f Finding) String() string {
	return fmt.Sprintf("%s: %s [%s]", f.Origin, f.Message, f.Rule)
}

// Notes collects the findings made while reading.
type Notes struct {
	// Warnings are about text that was lost or misplaced, and are worth showing on every run.
	Warnings []Finding
	// Surprises are about values that may not be what they look like, and matter only to lint.
	Surprises []Finding
}

// Warn records a warning.
func (n *Notes) Warn(f Finding) { n.Warnings = append(n.Warnings, f) }

// Rule names a kind of finding. Users write these names, so they never change.
type Rule string

// The rules.
const (
	EmptyGroup          Rule = "empty-group"
	SimilarGroup        Rule = "similar-group"
	NameClash           Rule = "name-clash"
	IgnoredText         Rule = "ignored-text"
	UnusedVars          Rule = "unused-vars"
	HiddenVars          Rule = "hidden-vars"
	IneffectivePriority Rule = "ineffective-priority"
	SurprisingValue     Rule = "surprising-value"
	PlainSecret         Rule = "plain-secret"
	NoAddress           Rule = "no-address"
	UnknownMachine      Rule = "unknown-machine"
)

// Rules lists every rule.
var Rules = []Rule{
	EmptyGroup, SimilarGroup, NameClash, IgnoredText, UnusedVars, HiddenVars,
	IneffectivePriority, SurprisingValue, PlainSecret, NoAddress, UnknownMachine,
}
