package line

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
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
	"include", "includeoptional", "@include", "@includedir", "loadmodule", "load_module", "blacklist", "install", "extension", "zend_extension",
	// sshd, ssh and web servers
	"hostkey", "acceptenv", "sendenv", "listenaddress", "listen", "match", "host", "identityfile", "subsystem",
	"add_header", "proxy_set_header", "fastcgi_param", "error_page", "header", "requestheader", "setenv", "addtype", "addhandler",
	"rewrite", "rewriterule", "rewritecond", "redirect", "proxypass", "proxypassreverse", "serveralias", "errordocument", "logformat", "require",
	// PAM, sudoers, pg_hba.conf and APT
	"auth", "account", "session", "defaults", "cmnd_alias", "user_alias", "host_alias", "runas_alias", "local", "hostssl", "deb", "deb-src", "-session",
	// systemd
	"environment", "environmentfile", "listenstream", "readwritepaths", "conditionpathexists",
	"execstartpre", "execstartpost", "execstoppost", "after", "before", "wants", "requires",
}

// tableColumns, as a second word, show a table whose first column repeats:
// PAM, limits.conf or sudoers.
var tableColumns = []string{"required", "requisite", "sufficient", "optional", "include", "substack", "soft", "hard", "-"}

var sshKeyTypes = []string{"ssh-rsa", "ssh-dss", "ssh-ed25519", "ecdsa-sha2-", "sk-ssh-", "sk-ecdsa-"}

// A key is what we take to name a line's setting.
type key struct {
	// name is empty for a comment.
	name string
	// repeats says that other lines are likely to have it and mean something else.
	repeats bool
}

// keyOf guesses a line's key: all that stands before "=" if that is names, and
// else the first word.
func keyOf(line string) key {
	if text.IsComment(line) {
		return key{}
	}
	first := firstWord(line)
	if isRow(line) {
		return key{first, true}
	}
	left, right, isAssignment := strings.Cut(line, "=")
	left, appends := strings.CutSuffix(left, "+")
	if words := strings.Fields(left); isAssignment && len(words) > 1 && !isNoName(words[0]) && !slices.ContainsFunc(words, endsKey) {
		// In sudoers, a user and a host start any number of rules.
		return key{strings.Join(words, " "), appends || strings.HasPrefix(strings.TrimLeft(right, text.Blank), "(")}
	}
	lower := strings.ToLower(first)
	repeats := isNoName(first) || strings.HasSuffix(first, "[]") || slices.Contains(repeating, lower) || strings.HasPrefix(lower, "defaults:")
	return key{first, repeats || appends && isAssignment && strings.Trim(left, text.Blank) == first}
}

// isNoName reports whether a word cannot name a setting, being a number, a
// flag, a path, an address or the like.
func isNoName(word string) bool {
	word = strings.Trim(strings.TrimSuffix(word, ":"), `"'`)
	first, _ := utf8.DecodeRuneInString(word)
	isAddress := strings.Count(word, ":") >= 2 && strings.Trim(strings.ToLower(word), "0123456789abcdef:") == ""
	startsAsName := unicode.IsLetter(first) || first == '_' || first == '$' || first > unicode.MaxASCII
	return word == "" || !startsAsName || isAddress || strings.Contains(word, ":/") || strings.ContainsAny(word, "(){}<>|&;,!@+`")
}

// endsKey reports whether a word before "=" must belong to a value. Samba's keys
// can hold a lone * or colon.
func endsKey(word string) bool { return isNoName(word) && word != "*" && word != ":" }

// isRow reports whether a line is a row of a table whose first column repeats.
func isRow(line string) bool {
	words := strings.Fields(strings.ToLower(line))
	if len(words) < 2 {
		return false
	}
	isPAM := len(words) > 2 && (slices.Contains(tableColumns, words[1]) || strings.HasSuffix(words[0], "password") && words[1][0] == '[')
	isMount := len(words) == 6 && words[1][0] == '/' && strings.Trim(words[4]+words[5], "012") == ""
	return isPAM || isMount || strings.HasPrefix(words[1], "all=") || slices.ContainsFunc(words[:len(words)-1], isSSHKeyType)
}

func isSSHKeyType(word string) bool {
	return slices.ContainsFunc(sshKeyTypes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
}

const wordEnders = text.Blank + "="

func firstWord(line string) string {
	line = strings.TrimLeft(line, text.Blank)
	if end := strings.IndexAny(line, wordEnders); end >= 0 {
		return line[:end]
	}
	return line
}

// leadingWords returns up to n words that a line starts with, in lower case.
// Whatever starts with a key of n words has that key's.
func leadingWords(line string, n int) string {
	var words []string
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(wordEnders+":", r) }) {
		if len(words) == n {
			break
		}
		words = append(words, word)
	}
	return strings.ToLower(strings.Join(words, " ")) + " "
}

// startsWith reports whether line starts with key as whole words. Any of enders
// ends a word.
func startsWith(line, key, enders string, ignoreCase bool) bool {
	line = strings.TrimLeft(line, text.Blank)
	if len(line) < len(key) || !equal(line[:len(key)], key, ignoreCase) {
		return false
	}
	return len(line) == len(key) || strings.IndexByte(enders, line[len(key)]) >= 0 || strings.IndexByte(enders, key[len(key)-1]) >= 0
}

// equal does not take different bytes that are not UTF-8 for equal.
func equal(a, b string, ignoreCase bool) bool {
	return a == b || ignoreCase && utf8.ValidString(a) && utf8.ValidString(b) && strings.EqualFold(a, b)
}
