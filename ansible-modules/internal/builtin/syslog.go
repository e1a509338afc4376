package builtin

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

var (
	syslogSocket = "/dev/log"
	facilities   = map[any]int{
		"LOG_USER": 1, "LOG_DAEMON": 3, "LOG_AUTH": 4, "LOG_SYSLOG": 5, "LOG_AUTHPRIV": 10,
		"LOG_LOCAL0": 16, "LOG_LOCAL1": 17, "LOG_LOCAL2": 18, "LOG_LOCAL3": 19, "LOG_LOCAL4": 20, "LOG_LOCAL5": 21, "LOG_LOCAL6": 22, "LOG_LOCAL7": 23,
	}
	passwordInURL = regexp.MustCompile(`:[^:@\s]*@`)
)

// log keeps the host's audit trail, to which Ansible's modules add their options.
// It does so once.
func (t *task) log() {
	if t.noLog || t.logged {
		return
	}
	t.logged = true
	const info = 6
	var message strings.Builder
	fmt.Fprintf(&message, "<%d>ansible-%s[%d]: ", cmp.Or(facilities[t.internal["syslog_facility"]], 1)<<3|info, t.internal["module_name"], os.Getpid())
	if note, _ := t.internal["target_log_info"].(string); note != "" {
		message.WriteString(note + " ")
	}
	message.WriteString("served by ensure with")
	for _, name := range slices.Sorted(maps.Keys(t.options)) {
		if t.has(name) {
			fmt.Fprintf(&message, " %s=%.1000q", name, passwordInURL.ReplaceAllString(fmt.Sprint(t.options[name]), ":***@"))
		}
	}

	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
	if err != nil {
		return
	}
	defer unix.Close(socket)
	_ = unix.Sendto(socket, []byte(message.String()), unix.MSG_DONTWAIT, &unix.SockaddrUnix{Name: syslogSocket})
}
