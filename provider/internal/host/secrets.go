package host

import "sync"

// secrets keeps the file that a resource writes a secret to from being read into
// Terraform's state, where the host has no record to tell of it.
type secrets struct {
	mu sync.Mutex
	// read holds the files whose content a data source has been given.
	held, read set[location]
}

// add notes a file that holds a secret, and reports whether that comes too late.
func (s *secrets) add(file location) (wasRead bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held.add(file)
	return s.read.has(file)
}

// mayRead reports whether a file is not known to hold a secret, and if so notes that it is read.
func (s *secrets) mayRead(file location) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held.has(file) {
		return false
	}
	s.read.add(file)
	return true
}
