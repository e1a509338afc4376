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
	// PAM, sudoers, pg_hba.conf and APT
	"auth", "account", "session", "defaults", "local", "hostssl", "deb", "deb-src", "-session",
	// systemd
	"environment", "environmentfile", "execstartpre", "execstartpost", "execstoppost", "after", "before", "wants", "requires",
}

// repeatingPrefixes start cron's nicknames, paths and iptables rules.
var repeatingPrefixes = []string{"@", "/", "-a", "-i"}

// tableColumns, as a second word, show a table whose first column repeats:
// PAM, limits.conf or sudoers.
var tableColumns = []string{"required", "requisite", "sufficient", "optional", "include", "substack", "soft", "hard", "-"}

var sshKeyTypes = []string{"ssh-rsa", "ssh-dss", "ssh-ed25519", "ecdsa-sha2-", "sk-ssh-", "sk-ecdsa-"}

// repeats reports whether a line's first word is no safe key.
func repeats(line string) bool {
	line = strings.ToLower(line)
	first, words := firstWord(line), strings.Fields(line)
	isAddress := strings.Count(first, ":") >= 2 && strings.Trim(first, "0123456789abcdef:") == ""
	isShare := strings.Contains(first, ":/")
	isTableRow := len(words) > 2 && (slices.Contains(tableColumns, words[1]) || strings.HasPrefix(words[1], "all=") ||
		strings.HasSuffix(first, "password") && strings.HasPrefix(words[1], "["))
	hasSSHKey := len(words) > 1 && slices.ContainsFunc(words[:len(words)-1], func(word string) bool { return startsWithAny(word, sshKeyTypes) })
	return isAddress || isShare || isTableRow || hasSSHKey || !strings.ContainsFunc(first, unicode.IsLetter) ||
		slices.Contains(repeating, first) || startsWithAny(first, repeatingPrefixes)
}

func startsWithAny(word string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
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
