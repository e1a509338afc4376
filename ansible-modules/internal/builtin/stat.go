package builtin

import (
	"context"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"hash"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

var statOptions = []option{
	{name: "path", is: pathText, aliases: []string{"dest", "name"}}, {name: "follow", is: boolean, fallback: false},
	{name: "get_checksum", is: boolean, fallback: true},
	{name: "checksum_algorithm", is: text, fallback: "sha1", aliases: []string{"checksum", "checksum_algo"}},
	{name: "get_mime", is: boolean, fallback: true, aliases: []string{"mime", "mime_type", "mime-type"}},
	{name: "get_attributes", is: boolean, fallback: true, aliases: []string{"attr", "attributes"}},
	{name: "get_selinux_context", fallback: false, since: core220},
}

var algorithms = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
}

func runStat(ctx context.Context, t *task) (result, error) {
	path, algorithm := t.text("path"), algorithms[t.text("checksum_algorithm")]
	if algorithm == nil || path == "" || path[0] == '-' || strings.Contains(path, "$") {
		return nil, errors.New("the path or the algorithm is not served")
	}
	n, err := look(path)
	if err == nil && t.flag("follow") {
		n, err = n.follow()
	}
	if err != nil {
		return nil, err
	}
	if !n.exists() {
		return result{"changed": false, "stat": result{"exists": false}}, nil
	}

	facts := n.facts()
	facts["path"] = path
	for name, access := range map[string]uint32{"readable": unix.R_OK, "writeable": unix.W_OK, "executable": unix.X_OK} {
		facts[name] = unix.Access(path, access) == nil
	}
	var faults [3]error
	if n.is(unix.S_IFLNK) {
		facts["lnk_source"], faults[0] = realPath(path)
		facts["lnk_target"], _ = os.Readlink(path)
	}
	if n.is(unix.S_IFREG) && facts["readable"] == true && t.flag("get_checksum") {
		sums, err := digests(path, algorithm())
		facts["checksum"], faults[1] = strings.Join(sums, ""), err
	}
	// These actions neither read nor return what the two tools say, which takes four fifths of the time.
	forCopy := slices.Contains([]string{"copy", "template"}, strings.TrimPrefix(t.action, "ansible.builtin."))
	if t.flag("get_mime") && !forCopy {
		addMIME(ctx, facts, path)
	}
	if t.flag("get_attributes") && !forCopy {
		faults[2] = addFlags(ctx, facts, path)
	}
	if errors.Join(faults[:]...) != nil {
		return nil, errors.New("the path is a broken link, cannot be read or has rare flags")
	}
	return result{"changed": false, "stat": facts}, nil
}

func (n node) facts() result {
	a := n.attributes()
	facts := result{
		"exists": true, "mode": string(a.spec().Mode), "uid": a.uid, "gid": a.gid, "size": n.Size, "inode": n.Ino, "dev": n.Dev, "nlink": n.Nlink,
		"atime": seconds(n.Atim), "mtime": seconds(n.Mtim), "ctime": seconds(n.Ctim),
		"blocks": n.Blocks, "block_size": n.Blksize, "device_type": n.Rdev,
	}
	for name, fileType := range map[string]int{
		"isdir": unix.S_IFDIR, "ischr": unix.S_IFCHR, "isblk": unix.S_IFBLK, "isreg": unix.S_IFREG,
		"isfifo": unix.S_IFIFO, "islnk": unix.S_IFLNK, "issock": unix.S_IFSOCK,
	} {
		facts[name] = n.is(fileType)
	}
	for name, bit := range map[string]int{
		"isuid": 0o4000, "isgid": 0o2000, "rusr": 0o400, "wusr": 0o200, "xusr": 0o100,
		"rgrp": 0o40, "wgrp": 0o20, "xgrp": 0o10, "roth": 0o4, "woth": 0o2, "xoth": 0o1,
	} {
		facts[name] = a.mode&bit != 0
	}
	if name, found := users.name(a.uid); found {
		facts["pw_name"] = name
	}
	if name, found := groups.name(a.gid); found {
		facts["gr_name"] = name
	}
	return facts
}

// seconds rounds as Python does, and stays a float when it is whole.
func seconds(t unix.Timespec) json.Number {
	text := strconv.FormatFloat(float64(t.Sec)+float64(1e-9*float64(t.Nsec)), 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return json.Number(text)
}

// ask runs one of the system's tools, and returns nothing if it is missing or fails.
func ask(ctx context.Context, tool string, args ...string) string {
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), "/sbin", "/usr/sbin", "/usr/local/sbin") {
		if program, err := exec.LookPath(filepath.Join(dir, tool)); err == nil {
			if out, err := exec.CommandContext(ctx, program, args...).Output(); err == nil {
				return string(out)
			}
			break
		}
	}
	return ""
}

func addMIME(ctx context.Context, facts result, path string) {
	facts["mimetype"], facts["charset"] = "unknown", "unknown"
	if mime, charset, ok := strings.Cut(ask(ctx, "file", "--brief", "--mime-type", "--mime-encoding", path), "; charset="); ok {
		facts["mimetype"], facts["charset"] = mime, strings.TrimSpace(charset)
	}
}

var flagNames = map[rune]string{'e': "extents", 'I': "indexed", 'i': "immutable", 'a': "append"}

func addFlags(ctx context.Context, facts result, path string) error {
	names := []string{}
	facts["version"], facts["attr_flags"] = nil, ""
	if fields := strings.Fields(ask(ctx, "lsattr", "-vd", path)); len(fields) > 1 {
		flags := strings.ReplaceAll(fields[1], "-", "")
		facts["version"], facts["attr_flags"] = fields[0], flags
		for _, flag := range flags {
			if flagNames[flag] == "" {
				return errors.New("a rare flag")
			}
			names = append(names, flagNames[flag])
		}
	}
	facts["attributes"] = names
	return nil
}
