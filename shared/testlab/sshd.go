package testlab

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// An SSHD is a real sshd on a loopback port, which lets in the current user
// with a key of its own. Sessions get their own Home and TMPDIR, and the lab's
// ENSURE_STATE.
type SSHD struct {
	Port int
	User string
	// Config is for `ssh -F`. It leads every host name to this server.
	Config string
	// Key is the user's private key, and KnownHosts holds the server's public one.
	Key, KnownHosts string
	// Home and Tmp are the sessions' HOME and TMPDIR.
	Home, Tmp string
	// Sockets is for ControlPath. Masters there are stopped with the server.
	Sockets string
	LogFile string
	// Program is the command line that runs sshd here, without its arguments.
	Program []string

	lab *Lab
	dir string
}

// SSHD starts a server that stops when the test ends. If a wrapper is given,
// such as `unshare --mount`, it is run with the server's command line added.
func (l *Lab) SSHD(wrapper ...string) *SSHD {
	l.T.Helper()
	program := Tool(l.T, "sshd")
	me, err := user.Current()
	must(l.T, err)
	dir, err := os.MkdirTemp(filepath.Dir(l.Dir), "ssh")
	must(l.T, err)
	must(l.T, os.Chmod(dir, 0o755))
	s := &SSHD{
		lab: l, dir: dir, User: me.Username, Config: dir + "/ssh_config", Key: dir + "/id_ed25519",
		KnownHosts: dir + "/known_hosts", Home: dir + "/home", Tmp: dir + "/tmp", Sockets: dir + "/s", LogFile: dir + "/log",
	}
	for _, each := range []string{s.Home, s.Tmp, s.Sockets} {
		must(l.T, os.Mkdir(each, 0o755))
	}
	for _, key := range []string{s.Key, dir + "/host_key"} {
		l.MustRun("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key)
	}
	s.Program = slices.Concat(s.lendPrivsepUser(), wrapper, []string{program})
	argv := slices.Concat(s.Program, []string{"-f", dir + "/sshd_config"})
	// From 9.8 on, sshd shuts out an address for connections that it takes amiss, and here all come from one.
	if strings.Contains(strings.ToLower(l.Run(program, "-G", "-f", os.DevNull).Stdout), "persourcepenalties") {
		argv = append(argv, "-o", "PerSourcePenalties=no")
	}
	for range 5 { // another process may take the port first
		s.configure()
		s.makePrivsepDir(argv)
		if s.start(append(argv, "-D", "-E", s.LogFile)) {
			return s
		}
	}
	l.T.Fatalf("sshd did not start:\n%s", s.Log())
	return nil
}

// Connections counts the logins so far.
func (s *SSHD) Connections() int { return strings.Count(s.Log(), "Accepted publickey for ") }

// Commands counts the commands and SFTP sessions so far, over all connections.
func (s *SSHD) Commands() int { return strings.Count(s.Log(), "Starting session: ") }

// Log returns what the server has logged.
func (s *SSHD) Log() string { return s.lab.Read(s.LogFile) }

func (s *SSHD) configure() {
	l := s.lab
	ports, err := loopbackPorts(1)
	must(l.T, err)
	s.Port = ports[0]

	l.Write(s.LogFile, "")
	l.Write(s.KnownHosts, fmt.Sprintf("[127.0.0.1]:%d %s", s.Port, l.Read(s.dir+"/host_key.pub")))
	l.Write(s.dir+"/sshd_config", fmt.Sprintf(`ListenAddress 127.0.0.1:%d
HostKey %s/host_key
AuthorizedKeysFile %s.pub
AuthenticationMethods publickey
PidFile none
StrictModes no
PermitUserRC no
LogLevel VERBOSE
MaxStartups 200
MaxSessions 200
Subsystem sftp internal-sftp
SetEnv HOME=%s TMPDIR=%s ENSURE_STATE=%s
`, s.Port, s.dir, s.Key, s.Home, s.Tmp, l.State))
	l.Write(s.Config, fmt.Sprintf(`Host *
  HostName 127.0.0.1
  Port %d
  User %s
  IdentityFile %s
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile %s
  GlobalKnownHostsFile /dev/null
  StrictHostKeyChecking yes
  BatchMode yes
`, s.Port, s.User, s.Key, s.KnownHosts))
}

// lendPrivsepUser returns a wrapper that gives root's sshd the account that it
// demands, in a mount namespace of its own, if the machine has none.
func (s *SSHD) lendPrivsepUser() []string {
	l := s.lab
	if _, err := user.Lookup("sshd"); err == nil || os.Geteuid() != 0 || runtime.GOOS != "linux" {
		return nil
	}
	if out := l.Run("unshare", "--mount", "true"); out.Code != 0 {
		l.T.Fatalf("as root, sshd needs a user called sshd, or a mount namespace to fake one in; "+
			"install openssh-server, or test as an ordinary user: %s", out)
	}
	passwd := l.Write(s.dir+"/passwd", l.Read("/etc/passwd")+"sshd:*:65533:65533::/:/bin/false\n")
	return []string{"unshare", "--mount", "--propagation", "private", "sh", "-ec", `mount --bind "$0" /etc/passwd; exec "$@"`, passwd}
}

// makePrivsepDir makes the empty directory that root's sshd cannot do without.
// Its path is compiled in, and a container often lacks it.
func (s *SSHD) makePrivsepDir(argv []string) {
	complaint := s.lab.Run(argv[0], slices.Concat(argv[1:], []string{"-t"})...).Stderr
	if _, dir, missing := strings.Cut(complaint, "Missing privilege separation directory: "); missing {
		must(s.lab.T, os.MkdirAll(strings.TrimSpace(dir), 0o755))
	}
}

// start reports whether the server came to listen.
func (s *SSHD) start(argv []string) bool {
	l := s.lab
	cmd := l.Command(argv[0], argv[1:]...)
	ended := l.startLogged(cmd, s.LogFile)
	l.T.Cleanup(func() {
		sockets, _ := filepath.Glob(s.Sockets + "/*")
		for _, socket := range sockets {
			l.Run("ssh", "-F", s.Config, "-S", socket, "-O", "exit", "target")
		}
		_ = cmd.Process.Signal(syscall.SIGTERM)
		<-ended
	})
	return l.awaitLog(cmd, ended, s.LogFile, "Server listening on")
}
