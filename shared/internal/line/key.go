package line

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// repeating holds the first words, in lower case, that start many lines of one
// file, and so do not name a setting.
var repeating = []string{
	// fstab and crypttab
	"uuid", "label", "partuuid", "partlabel", "tmpfs", "none",
	// shells
	"export", "alias", "source", "set", "unset", "eval", "echo", "shopt", "ulimit", "if", "fi",
	// name and time services
	"nameserver", "options", "server", "pool", "peer", "restrict", "allow", "deny",
	// includes and modules
	"include", "includeoptional", "@include", "@includedir", "loadmodule", "blacklist", "install",
	// sshd, ssh and web servers
	"hostkey", "acceptenv", "sendenv", "listenaddress", "listen", "match", "host", "identityfile", "subsystem",
	// PAM, sudoers, pg_hba.conf, APT and systemd
	"auth", "account", "session", "defaults", "local", "hostssl", "deb", "deb-src", "environment",
}

// repeatingPrefixes start SSH keys, cron's nicknames, devices and iptables rules.
var repeatingPrefixes = []string{"ssh-", "ecdsa-sha2-", "sk-ssh-", "sk-ecdsa-", "@", "/dev/", "-a", "-i"}

// repeats reports whether a first word is no safe key.
func repeats(word string) bool {
	word = strings.ToLower(word)
	isAddress := strings.Count(word, ":") >= 2 && strings.Trim(word, "0123456789abcdef:") == ""
	return isAddress || !strings.ContainsFunc(word, unicode.IsLetter) || slices.Contains(repeating, word) ||
		slices.ContainsFunc(repeatingPrefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
}

const (
	blank     = " \t\v\f\r"
	wordEnder = blank + "="
)

// firstWord returns a line's key, which is empty for a comment.
func firstWord(line string) string {
	line = strings.TrimLeft(line, blank)
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";") || strings.HasPrefix(line, "// ") {
		return ""
	}
	if end := strings.IndexAny(line, wordEnder); end >= 0 {
		return line[:end]
	}
	return line
}

// hasKey reports whether line starts with key as whole words. Any of enders
// ends a word.
func hasKey(line, key, enders string, ignoreCase bool) bool {
	line = strings.TrimLeft(line, blank)
	if len(line) < len(key) || line[:len(key)] != key && (!ignoreCase || !equalFold(line[:len(key)], key)) {
		return false
	}
	return len(line) == len(key) || strings.IndexByte(enders, line[len(key)]) >= 0 || strings.IndexByte(enders, key[len(key)-1]) >= 0
}

// equalFold does not take different bytes that are not UTF-8 for equal.
func equalFold(a, b string) bool {
	return utf8.ValidString(a) && utf8.ValidString(b) && strings.EqualFold(a, b)
}
