package warm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// maxPythons is how many one user has at a time. One more ends the oldest.
	maxPythons = 4
	// maxStarts is how often one may be started, so that one that cannot stay is given up.
	maxStarts = 20
	// maxKeys bounds what is remembered of one user.
	maxKeys  = 10_000
	patience = 2 * time.Second
)

// A Keeper says which warm Pythons may start, and ends them. Each holds a
// connection to it, its lifeline, and exits when that closes, as it does when
// the session dies. A task may run as anyone, so another user's process gets one if
// the session has started it.
type Keeper struct {
	mu       sync.Mutex
	taskUser string
	users    map[uint32]*pythons
}

type pythons struct {
	asked     map[key]int
	lifelines []*lifeline
}

type lifeline struct {
	conn  *net.UnixConn
	ended chan struct{}
}

// A key stands for all that a Python takes from its surroundings when it starts.
type key [sha256.Size]byte

func keeperAddress(session string) *net.UnixAddr {
	return &net.UnixAddr{Name: "@ensure-" + session}
}

// Keep starts a session's keeper. If it cannot listen, every Python is cold.
func Keep(session string) *Keeper {
	k := &Keeper{users: map[uint32]*pythons{}}
	listener, err := net.ListenUnix("unix", keeperAddress(session))
	if err != nil {
		return k
	}
	go func() {
		defer listener.Close()
		for {
			conn, err := listener.AcceptUnix()
			if err != nil {
				return
			}
			k.consider(conn)
		}
	}()
	return k
}

// consider reads one request at a time, and nothing from a stranger.
func (k *Keeper) consider(conn *net.UnixConn) {
	caller, err := peer(conn)
	if err != nil || caller.Uid != 0 && int(caller.Uid) != os.Getuid() && !isDescendant(int(caller.Pid)) {
		_ = conn.Close()
		return
	}
	var asked key
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	_, err = io.ReadFull(conn, asked[:])
	_ = conn.SetReadDeadline(time.Time{})
	line := &lifeline{conn, make(chan struct{})}
	if err != nil || !k.admit(caller.Uid, asked, line) {
		_ = conn.Close()
		return
	}
	_, _ = conn.Write([]byte{1})
	go func() {
		_, _ = conn.Read(make([]byte, 1))
		_ = conn.Close()
		close(line.ended)
	}()
}

// admit lets a user's first few Pythons start at once. Later ones must be asked
// for twice, since a start is wasted on surroundings that differ for every task.
func (k *Keeper) admit(uid uint32, asked key, line *lifeline) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.users[uid] == nil {
		k.users[uid] = &pythons{asked: map[key]int{}}
	}
	user := k.users[uid]
	if len(user.asked) >= maxKeys {
		clear(user.asked)
	}
	user.asked[asked]++
	if times := user.asked[asked]; times > maxStarts || times == 1 && len(user.asked) > maxPythons {
		return false
	}
	user.lifelines = append(slices.DeleteFunc(user.lifelines, (*lifeline).hasEnded), line)
	if len(user.lifelines) > maxPythons {
		_ = user.lifelines[0].conn.Close()
		user.lifelines = user.lifelines[1:]
	}
	return true
}

func (l *lifeline) hasEnded() bool {
	select {
	case <-l.ended:
		return true
	default:
		return false
	}
}

// SwitchTo is told each task's user. When that changes, it ends the Pythons of
// all but root and the login user, since usermod and userdel refuse an account
// that has a process.
func (k *Keeper) SwitchTo(taskUser string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if taskUser == k.taskUser {
		return
	}
	k.taskUser = taskUser
	for uid, user := range k.users {
		if uid == 0 || int(uid) == os.Getuid() {
			continue
		}
		for _, line := range user.lifelines {
			_ = line.conn.CloseWrite()
			_ = line.conn.SetReadDeadline(time.Now().Add(patience))
			<-line.ended
		}
		user.lifelines = nil
	}
}

// askKeeper returns the lifeline for a new Python.
func askKeeper(session string, asked key) (*os.File, error) {
	conn, err := net.DialUnix("unix", nil, keeperAddress(session))
	if err != nil {
		return nil, errors.New("the task cannot reach the session")
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	_, _ = conn.Write(asked[:])
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		return nil, errors.New("no Python is kept for this interpreter and environment")
	}
	return conn.File()
}

// isDescendant reports whether /proc shows a process to be below this one.
func isDescendant(pid int) bool {
	for pid > 1 && pid != os.Getpid() {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, parent, _ := strings.Cut(string(status), "\nPPid:")
		if _, err := fmt.Sscan(parent, &pid); err != nil {
			return false
		}
	}
	return pid == os.Getpid()
}

// peer returns the process at the other end.
func peer(conn *net.UnixConn) (credentials *unix.Ucred, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	controlErr := raw.Control(func(fd uintptr) {
		credentials, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	return credentials, errors.Join(controlErr, err)
}
