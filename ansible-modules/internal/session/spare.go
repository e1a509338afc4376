package session

import (
	"sync"
	"time"
)

const (
	// spareLife bounds how far a spare can be behind what others do to the host.
	spareLife = time.Second
	// taskEnd is how long the processors are left to the end of a task. The next one takes Ansible longer than a spare needs.
	taskEnd = 5 * time.Millisecond
)

// A spare is the last command, started again while the controller prepares the
// next task, which mostly sends the same one. Its shells and its program are
// then ready. It starts after the end of the session's latest command, so it has
// read the login's start-up files as that left them. Another connection could
// change those too, so it serves only while the run has no task but this session's.
type spare struct {
	mu sync.Mutex
	// turn counts the starts and ends of commands.
	turn    int
	command string
	process *process
	// fork is that of the latest request, and isAlone says that the one before it was this session's too.
	fork    int
	isAlone bool
}

// take returns the spare if it can serve a request, and otherwise ends it.
func (s *spare) take(req request) *process {
	s.mu.Lock()
	defer s.mu.Unlock()
	if req.Fork != s.fork {
		s.fork, s.isAlone = req.Fork, s.fork > 0 && req.Fork == s.fork+1
	}
	if !req.Early || !s.isAlone || req.Command != s.command {
		s.abandon()
	}
	p := s.process
	s.turn, s.process = s.turn+1, nil
	return p
}

// end is called when a command has ended, or one starts outside the session.
func (s *spare) end() (turn int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.abandon()
	s.turn++
	return s.turn
}

func (s *spare) startAfter(l login, req request, turn int) {
	pause := taskEnd
	if req.Continues {
		pause = 0
	}
	time.AfterFunc(pause, func() { s.start(l, req.Command, turn) })
}

// start does nothing once a turn is over.
func (s *spare) start(l login, command string, turn int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turn != turn || !s.isAlone {
		return
	}
	p, err := startOnPipes(l.command(command))
	if err != nil {
		return
	}
	s.command, s.process = command, p
	time.AfterFunc(spareLife, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.turn == turn {
			s.abandon()
		}
	})
}

// abandon ends the spare's input, for which it is waiting.
func (s *spare) abandon() {
	if p := s.process; p != nil {
		p.closePipes()
		go func() { _ = p.cmd.Wait() }()
	}
	s.process = nil
}
