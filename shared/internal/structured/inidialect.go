package structured

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// A dialect is one program's rules for INI.
type dialect struct {
	name string
	// comments are the marks that start a comment after a value. With spaced,
	// they do so only after white space.
	comments string
	spaced   bool
	// quotes is set if quotes around a value are no part of it.
	quotes bool
	// backslash is set if one at the end of a line continues it.
	backslash bool
	// equals and keyIndent are for a file that has no key to follow.
	equals, keyIndent string
	// foldKey and foldSection give the spelling in which names are compared.
	foldKey, foldSection func(string) string
}

const (
	git     = "git"
	mysql   = "mysql"
	php     = "php"
	samba   = "samba"
	systemd = "systemd"
)

var dialects = map[string]dialect{
	"":      {comments: ";#", spaced: true, quotes: true, equals: " = ", foldKey: strings.ToLower},
	git:     {name: git, comments: ";#", quotes: true, backslash: true, equals: " = ", keyIndent: "\t", foldKey: strings.ToLower, foldSection: foldGitSection},
	mysql:   {name: mysql, comments: "#", quotes: true, equals: " = ", foldKey: strings.NewReplacer("-", "_").Replace, foldSection: strings.ToLower},
	php:     {name: php, comments: ";", quotes: true, equals: " = "},
	samba:   {name: samba, backslash: true, equals: " = ", keyIndent: "   ", foldKey: foldSambaKey, foldSection: strings.ToLower},
	systemd: {name: systemd, backslash: true, equals: "="},
}

var unitExtensions = strings.Fields(".service .socket .timer .mount .automount .swap .target .path .slice .network .netdev .link")

func dialectOf(path string) string {
	dir, name := filepath.Split(path)
	extension, inUnitDir := filepath.Ext(name), filepath.Ext(strings.TrimSuffix(dir, ".d/"))
	switch {
	case slices.Contains(unitExtensions, extension),
		extension == ".conf" && (strings.Contains(dir, "/systemd/") || slices.Contains(unitExtensions, inUnitDir)):
		return systemd
	case name == ".gitmodules" || strings.HasSuffix(name, "gitconfig") || name == "config" && strings.HasSuffix(dir, "git/"):
		return git
	case name == "smb.conf":
		return samba
	case extension == ".cnf" && (strings.HasSuffix(name, "my.cnf") || strings.Contains(dir, "mysql") || strings.Contains(dir, "my.cnf.d")):
		return mysql
	case extension == ".ini" && (strings.HasPrefix(name, "php") || name == ".user.ini" || strings.Contains(dir, "/php")):
		return php
	}
	return ""
}

func foldSambaKey(key string) string { return strings.ToLower(strings.Join(strings.Fields(key), "")) }

// foldGitSection keeps the case of the subsection in [remote "Origin"].
func foldGitSection(section string) string {
	name, sub, found := strings.Cut(section, `"`)
	if found {
		return strings.ToLower(strings.TrimSpace(name)) + ` "` + sub
	}
	if name, sub, found := strings.Cut(strings.ToLower(section), "."); found {
		return name + ` "` + sub + `"`
	}
	return strings.ToLower(section)
}

func folded(fold func(string) string, name string) string {
	if fold == nil {
		return name
	}
	return fold(name)
}

// fold takes a key outside any section by the rule for sections, which stand beside it.
func (d dialect) fold(key Key) Key {
	ids := slices.Clone(key)
	for i, name := range key {
		ids[i] = folded(d.foldKey, name)
		if i == 0 {
			ids[i] = folded(d.foldSection, name)
		}
	}
	return ids
}

// regroup makes a section and a key of names that were split at every dot.
func (d dialect) regroup(names Key) Key {
	last := len(names) - 1
	switch {
	case last == 0:
		return names
	case d.name == git && last > 1:
		return Key{names[0] + " " + quoteGit(strings.Join(names[1:last], ".")), names[last]}
	case d.name == php && names[0] == strings.ToLower(names[0]) && !strings.HasPrefix(names[1]+".", names[0]+"."):
		return Key{strings.Join(names, ".")} // date.timezone is one directive.
	}
	return Key{names[0], strings.Join(names[1:], ".")}
}

func (d dialect) checkKey(key Key) error {
	name := key[len(key)-1]
	switch {
	case len(key) > 2:
		return errors.New("has more names than INI has levels: give the section, and then the key")
	case slices.ContainsFunc(key, func(name string) bool { return name == "" || name != strings.TrimSpace(name) || !isPrintable(name) }):
		return errors.New("has a name that is empty, has space around it, or holds a control character")
	case len(key) == 2 && strings.Contains(key[0], "]") && d.name != git:
		return errors.New("has a section name with ]; give the name without its brackets")
	case strings.ContainsAny(name[:1], "[;#") || strings.Contains(name, "=") || d.valueEnd(name) < len(name):
		return errors.New("has a name that INI would read as a header, a comment or a value")
	case d.name == git && len(key) == 2 && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return errors.New("has a name that git refuses: use letters, digits and -")
	}
	return nil
}

func (d dialect) checkValue(value any) error {
	switch value := value.(type) {
	case nil, []any, map[string]any:
		return errors.New("must be text, a number or a boolean in an INI file; set each key of a section by itself, and use line or block for a key that repeats")
	case string:
		if _, ok := d.spellText(value, 0); !ok {
			return errors.New("cannot be written so that " + cmp.Or(d.name, "every reader of INI") +
				" reads it back: look for a line end, space at either end, a final backslash, or a ; or # that would start a comment")
		}
	}
	return nil
}
