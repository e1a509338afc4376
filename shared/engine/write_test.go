package engine_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

const nobody = 65534

func TestModesAreExact(t *testing.T) {
	r := newRig(t)
	r.apply(of("dir", "d", "mode", "2775"), file("d/f", "", "mode", "666"), of("dir", "shut", "mode", "0555"), file("shut/f", ""))
	t.Cleanup(func() { r.chmod("shut", 0o755) })
	r.wantMode("d", 0o2775)
	r.wantMode("d/f", 0o666)
	r.wantMode("shut", 0o555)

	r.apply(file("d/f", "new"))
	r.wantMode("d/f", 0o666)
	r.apply(of("mode", "d/f", "mode", "a+X,go-w"))
	r.wantMode("d/f", 0o644)
}

func TestOwners(t *testing.T) {
	needRoot(t)
	r := newRig(t)
	r.apply(file("f", "a", "mode", "4755", "owner", "nobody", "group", "1"))
	r.apply(line("f", "b"))
	r.wantMode("f", 0o4755)
	r.want("owners", [2]uint32{r.stat("f").Uid, r.stat("f").Gid}, [2]uint32{nobody, 1})

	r.apply(of("mode", "f", "owner", "root"))
	r.wantMode("f", 0o755) // or the old owner's program would now run as root

	r.apply(of("dir", "shared", "mode", "2775", "group", "1"), file("shared/sub/f", ""), of("link", "l", "target", "f", "owner", "nobody"))
	r.want("inherited group", r.stat("shared/sub/f").Gid, uint32(1))
	r.want("owners of the link and its target", [2]uint32{r.stat("l").Uid, r.stat("f").Uid}, [2]uint32{nobody, 0})
}

func TestOwnerIsFoundThroughGetent(t *testing.T) {
	needRoot(t)
	r := newRig(t)
	r.chmod(r.Write("bin/getent", "#!/bin/sh\n[ \"$*\" = '-- passwd ldapuser' ] && echo ldapuser:x:7001:7001::/:\n"), 0o755)
	t.Setenv("PATH", r.Path("bin"))
	r.apply(file("f", "", "owner", "ldapuser"))
	r.want("owner", r.stat("f").Uid, uint32(7001))
}

func TestSymlinkIsFollowedAndKept(t *testing.T) {
	r := newRig(t)
	r.Write("t", "a\n")
	r.must(os.Symlink("t", r.Path("l")))
	r.apply(line("l", "b 1"))
	r.wantFile("t", "a\nb 1\n")
	r.want("claims", r.claims(), []string{"t cli line b"})
	_ = r.refuse("is a symlink, not a file", of("file", "l", "state", "absent"))
	_ = r.refuse("is a file, not a symlink", of("link", "t", "target", "x"))

	r.Write("u", "")
	r.must(os.Remove(r.Path("l")))
	r.must(os.Symlink("u", r.Path("l")))
	r.wantDrift("t")
	r.apply(line("l", "b 1"))
	r.want("claims after the link moved", r.claims(), []string{"u cli line b"})

	r.must(os.Symlink("loop", r.Path("loop")))
	_ = r.refuse("too many levels", file("loop", ""))
}

func TestRootIsNotSteeredByAnotherUsersLink(t *testing.T) {
	needRoot(t)
	r := newRig(t)
	r.Write("private/secret", "x")
	r.must(os.Chown(r.Write("theirs", ""), nobody, nobody))
	for link, target := range map[string]string{"file": "private/secret", "dir": "private", "dangling": "private/new", "own": "theirs"} {
		r.must(os.Symlink(target, r.Path(link)))
		r.must(os.Lchown(r.Path(link), nobody, nobody))
	}
	for _, s := range []spec{file("file", ""), file("dir/secret", ""), line("dangling", "x"), of("mode", "file", "mode", "0666"), of("file", "copy", "source", "file")} {
		_ = r.refuse("refusing to follow", s)
	}
	r.apply(file("own", "fine"))
	r.wantFile("theirs", "fine")
}

func TestFIFOIsNeverOpened(t *testing.T) {
	r := newRig(t)
	r.must(os.Mkdir(r.Path("d"), 0o755))
	r.must(syscall.Mkfifo(r.Path("d/pipe"), 0o644))
	for _, s := range []spec{
		file("d/pipe", ""), line("d/pipe", "x"), of("mode", "d/pipe", "mode", "0600"), of("file", "d/pipe", "state", "absent"),
		of("file", "f", "source", "d/pipe"), of("tree", "t", "source", "d"),
	} {
		_ = r.refuse("a FIFO, socket or device", s)
	}
}

func TestHardLinksAreNeverSplit(t *testing.T) {
	r := newRig(t)
	r.must(os.Link(r.Write("a", "a long first version\n"), r.Path("b")))
	warnings := r.apply(file("a", "short\n")).Warnings
	r.wantFile("b", "short\n")
	r.want("warnings", len(warnings) == 1 && strings.Contains(warnings[0], "other hard links"), true)
	r.want("warnings when asked for", r.apply(line("a", "x", "in_place", true)).Warnings, []string(nil))
	r.want("files", r.names(), []string{"a", "b"})
}

func TestInPlaceKeepsTheInode(t *testing.T) {
	r := newRig(t)
	inode := r.stat(r.Write("f", "a\n")).Ino
	r.apply(line("f", "b", "in_place", true, "mode", "0600"))
	r.want("inode", r.stat("f").Ino, inode)
	r.wantMode("f", 0o600)
}

func TestLeftoversOfAKilledWriterAreCleared(t *testing.T) {
	r := newRig(t)
	r.Write("f", "half")
	r.Write(".f.ensure-tmp", "next")
	r.Write(".f.ensure-old", "whole")
	report, err := r.try(file("f", "half"))
	r.must(err)
	names := r.names()
	r.want("files", len(names), 2)
	r.wantFile(names[1], "whole")
	r.want("the warning names the copy", strings.HasSuffix(report.Warnings[0], names[1]), true)
}

func TestExtendedAttributesSurvive(t *testing.T) {
	r := newRig(t)
	if err := unix.Setxattr(r.Write("f", "a\n"), "user.k", []byte("v"), 0); err != nil {
		t.Skip("no extended attributes here:", err)
	}
	r.chmod("f", 0o444)
	r.apply(line("f", "b"))
	r.want("user.k", r.xattr("f", "user.k"), "v")
}

func (r *rig) xattr(name, attr string) string {
	buffer := make([]byte, 256)
	n, _ := unix.Getxattr(r.Path(name), attr, buffer)
	return string(buffer[:max(n, 0)])
}

func TestValidateSeesTheCandidate(t *testing.T) {
	r := newRig(t)
	r.Write("a b;c", "old")
	_ = r.refuse("did not accept", file("a b;c", "bad", "validate", "grep -q good %s"))
	_ = r.refuse("no-such-validator", file("a b;c", "good", "validate", "no-such-validator %s"))
	r.apply(file("a b;c", "good", "validate", "grep -q good %s"))
}

func TestValidateSeesTheExtensionOfASymlink(t *testing.T) {
	r := newRig(t)
	r.Write("real", "old")
	r.must(os.Symlink("real", r.Path("main.tf")))
	r.apply(file("main.tf", "a", "validate", `sh -c 'test ${0##*/} = real.tf' %s`))
	r.apply(file("real.tf", "other", "validate", "grep -q other %s"), file("main.tf", "b", "validate", "grep -q b %s"))
	r.wantFile("real", "b")
	r.wantFile("real.tf", "other")
}

func TestASecretIsOneUnderEachOfItsHardLinks(t *testing.T) {
	r := newRig(t)
	r.apply(file("secret", "password MARKER\n", "sensitive", true))
	r.must(os.Link(r.Path("secret"), r.Path("twin")))
	for _, s := range []spec{of("file", "copy", "source", "twin"), line("twin", "more", "in_place", true)} {
		if report, err := r.try(s); err != nil || strings.Contains(fmt.Sprint(report), "MARKER") {
			t.Errorf("%v gives %v, %v", s, report, err)
		}
	}
}

func TestASettingCannotTakeAFilePastItsBound(t *testing.T) {
	r := newRig(t)
	r.Write("f.ini", "a = "+strings.Repeat("x", 32<<20-8)+"\n")
	_ = r.refuse("past the limit of 32 MiB", of("setting", "f.ini", "key", "key", "value", "value"))
}

func TestAnEditDuringTheWriteIsNotLost(t *testing.T) {
	r := newRig(t)
	path := r.Write("f", "a\n")
	_, err := r.try(line("f", "b", "validate", "sh -c 'echo theirs >>"+path+"' %s"))
	r.want("refused", strings.Contains(fmt.Sprint(err), "was changed after it was read"), true)
	r.wantFile("f", "a\ntheirs\n")
	r.want("files", r.names(), []string{"f"})
}

func TestBackupHoldsTheOldFile(t *testing.T) {
	r := newRig(t)
	r.chmod(r.Write("f", "old"), 0o640)
	backup := r.apply(file("f", "new", "backup", true)).Resources[0].Backups[0]
	r.wantFile(backup, "old")
	r.wantMode(backup, 0o640)
	r.wantFile(r.apply(of("file", "f", "state", "absent", "backup", true)).Resources[0].Backups[0], "new")
}

func TestSecretsStayOutOfSight(t *testing.T) {
	r := newRig(t)
	r.Write("conf", "token=MARKER0\nuser 1\nuser 2\n")
	r.Write("source", "MARKER1")
	var said []any
	for _, specs := range [][]spec{
		{line("conf", "first 1"), line("conf", "token=MARKER2", "sensitive", true)},
		{line("conf", "MARKER3", "sensitive", true), of("block", "conf", "name", "b", "content", "MARKER4", "sensitive", true)},
		{line("conf", "near the secret")},
		{line("conf", "token=other", "manager", "rival")},
		{line("conf", "user MARKER5", "sensitive", true)},
		{line("conf", `\1 MARKER6`, "regexp", "^(first)", "backrefs", true, "sensitive", true)},
		{of("file", "new", "source", "source", "sensitive", true, "validate", "sh -c 'ls -l $0 >"+r.Path("seen")+"' %s")},
		{file("new", "MARKER7", "sensitive", true, "validate", "sh -c 'cat $0; false' %s")},
	} {
		request := r.request(specs...)
		if len(specs) == 1 {
			request.Instance = &engine.Instance{Token: fmt.Sprint(len(said))}
		}
		report, err := r.engine.Apply(t.Context(), request)
		said = append(said, report, fmt.Sprint(err))
	}
	r.Write("conf", "MARKER3\nMARKER3\n")
	report, err := r.engine.Drift(t.Context(), drift.Query{})
	r.must(err)
	all, err := json.Marshal(append(said, report, r.Read(r.State)))
	r.must(err)
	if strings.Contains(string(all), "MARKER") {
		t.Errorf("a secret shows in %s", all)
	}
	r.wantMode("new", 0o600)
	r.want("warned of an open file", strings.Contains(string(all), "anyone may read it"), true)
	r.want("the candidate's mode", r.Read("seen")[:10], "-rw-------")
}
