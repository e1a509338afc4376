// Package catalog lets package kind see the registry, which imports it.
package catalog

// An Entry is a kind.Definition, and a function that returns an empty kind.Spec.
type Entry struct{ Definition, New any }

// Entries is filled once, by the registry, before a program that has the engine starts.
var Entries []Entry
