package session

// widen does nothing, as macOS sizes its pipes itself.
func widen(any) {}
