package engine_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

const accessACL, defaultACL = "system.posix_acl_access", "system.posix_acl_default"

// acl encodes u::rw,u:nobody:rw,g::r,m::mask,o::-.
func acl(mask uint16) []byte {
	encoded := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range [][2]uint16{{0x01, 6}, {0x02, 6}, {0x04, 4}, {0x10, mask}, {0x20, 0}} {
		id := ^uint32(0)
		if entry[0] == 0x02 {
			id = nobody
		}
		encoded, _ = binary.Append(encoded, binary.LittleEndian, entry)
		encoded = binary.LittleEndian.AppendUint32(encoded, id)
	}
	return encoded
}

func TestACLs(t *testing.T) {
	r := newRig(t)
	r.Write("d/plain", "a\n")
	if err := unix.Setxattr(r.Write("d/granted", "a\n"), accessACL, acl(6), 0); err != nil {
		t.Skip("no ACLs here:", err)
	}
	r.must(unix.Setxattr(r.Path("d"), defaultACL, acl(6), 0))

	r.apply(line("d/granted", "b"), line("d/plain", "b"), file("d/new", ""))
	r.want("a kept ACL", r.xattr("d/granted", accessACL), string(acl(6)))
	r.want("no ACL gained", r.xattr("d/plain", accessACL), "")
	r.want("a new file's inherited ACL", r.xattr("d/new", accessACL), string(acl(6)))
	r.wantMode("d/new", 0o660)

	r.apply(line("d/granted", "c", "mode", "0640"))
	r.want("the ACL after a new mode", r.xattr("d/granted", accessACL), string(acl(4)))
}

func TestSELinuxLabelSurvives(t *testing.T) {
	r := newRig(t)
	const label = "system_u:object_r:etc_t:s0\x00"
	if err := unix.Setxattr(r.Write("f", "a\n"), "security.selinux", []byte(label), 0); err != nil {
		t.Skip("needs root, to set a label:", err)
	}
	r.apply(line("f", "b"))
	r.want("label", r.xattr("f", "security.selinux"), label)
}

// inMountNamespace runs the test again in a process whose mounts are its own,
// and returns nil in the first process.
func inMountNamespace(t *testing.T) *rig {
	t.Helper()
	needRoot(t)
	if os.Getenv("ENSURE_TEST_UNSHARED") != "" {
		return newRig(t)
	}
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run", "^"+t.Name()+"$")
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "ENSURE_TEST_UNSHARED=1"), &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Skip("needs root, to make a mount namespace:", err)
	}
	if err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("%v\n%s", err, out)
	}
	return nil
}

func (r *rig) mount(source, name, fsType string, flags uintptr, data string) {
	r.t.Helper()
	if fsType != "" {
		r.must(os.MkdirAll(r.Path(name), 0o755))
	}
	r.must(unix.Mount(source, r.Path(name), fsType, flags, data))
	r.t.Cleanup(func() { _ = unix.Unmount(r.Path(name), unix.MNT_DETACH) })
}

func TestFullDiskLosesNothing(t *testing.T) {
	r := inMountNamespace(t)
	if r == nil {
		return
	}
	r.mount("tmpfs", "small", "tmpfs", 0, "size=1m")
	r.Write("small/f", "old")
	big := strings.Repeat("x", 2<<20)
	_ = r.refuse("no space left", file("small/f", big))

	// The new bytes fit beside the mount point, but not in the file behind it.
	r.mount(r.Path("small/f"), r.Write("bound", ""), "", unix.MS_BIND, "")
	if _, err := r.try(file("bound", big)); err == nil {
		t.Fatal("2 MB went into 1 MB")
	}
	r.wantFile("small/f", "old")
	r.want("files", r.names(), []string{"bound", "small", "small/f"})

	_ = os.WriteFile(r.Path("small/filler"), []byte(big), 0o644)
	r.configure(engine.Config{StateFile: r.Path("small/state.json")})
	_ = r.refuse("cannot write the state file", file("elsewhere", "x"))
}

func TestReadOnlyFileSystem(t *testing.T) {
	r := inMountNamespace(t)
	if r == nil {
		return
	}
	r.mount("tmpfs", "ro", "tmpfs", 0, "")
	r.Write("ro/f", "old")
	r.mount(r.Write("writable", "a\n"), r.Write("ro/hosts", ""), "", unix.MS_BIND, "")
	r.mount("", "ro", "", unix.MS_REMOUNT|unix.MS_RDONLY, "")
	_ = r.refuse("read-only file system", file("ro/f", "new"))

	warnings := r.apply(line("ro/hosts", "b")).Warnings
	r.wantFile("writable", "a\nb\n")
	r.want("warnings", len(warnings) == 1 && strings.Contains(warnings[0], "is a mount point"), true)
}

func TestRemovalNeverCrossesAMount(t *testing.T) {
	r := inMountNamespace(t)
	if r == nil {
		return
	}
	r.Write("data/precious", "x")
	r.Write("src/a", "")
	r.Write("d/inside/covered", "")
	r.mount(r.Path("data"), "d/inside", "", unix.MS_BIND, "")
	_ = r.refuse("mount point", of("dir", "d", "state", "absent", "recursive", true))
	r.apply(of("tree", "d", "source", "src", "purge", true))
	r.wantFile("data/precious", "x")
	r.wantDrift()
}

func TestBatchThatCannotFinishChangesNothing(t *testing.T) {
	r := inMountNamespace(t)
	if r == nil {
		return
	}
	r.mount("tmpfs", "ro", "tmpfs", 0, "")
	r.Write("ro/f", "old")
	r.must(os.Mkdir(r.Path("ro/d"), 0o755))
	r.mount("", "ro", "", unix.MS_REMOUNT|unix.MS_RDONLY, "")
	r.mount("tmpfs", "small", "tmpfs", 0, "size=1m")
	r.Write("small/f", strings.Repeat("x", 400<<10))
	for words, specs := range map[string][]spec{
		"read-only file system": {
			of("link", "ro/l", "target", "f"), of("file", "ro/f", "state", "absent"), of("dir", "ro/d", "state", "absent"), of("mode", "ro/f", "mode", "0600"),
		},
		"no space left": {line("small/f", "k 1", "backup", true)},
	} {
		for _, s := range specs {
			_ = r.refuse(words, file("a", "first"), s, file("z", "last"))
		}
	}

	r.mount("tmpfs", "tiny", "tmpfs", 0, "size=12k")
	r.configure(engine.Config{StateFile: r.Path("tiny/state.json")})
	var lines []spec
	for i := range 300 {
		lines = append(lines, line("lines", fmt.Sprint("k", i)))
	}
	_ = r.refuse("cannot write the state file", lines...)
}

func TestNoOpAndRemovalWorkOnAFullDisk(t *testing.T) {
	r := inMountNamespace(t)
	if r == nil {
		return
	}
	r.mount("tmpfs", "small", "tmpfs", 0, "size=256k")
	r.Setenv("ENSURE_STATE", r.Path("small/state.json"))
	r.Write("site.yml", "resources: [{kind: file, path: small/f, content: x}, {kind: file, path: small/d/f, content: x}, {kind: dir, path: small/empty}]")
	r.MustRun("ensure", "apply", "site.yml")
	fill := func() { _ = os.WriteFile(r.Path("small/filler"), make([]byte, 1<<20), 0o644) }
	fill()
	r.want("a no-op", r.MustRun("ensure", "apply", "site.yml").Stderr, "")
	for _, args := range [][]string{{"file", "small/f", "--absent"}, {"dir", "small/d", "--absent", "--recursive"}} {
		fill()
		r.MustRun("ensure", args...)
		r.want("still there", r.Exists(args[1]), false)
		r.MustRun("ensure", "drift")
	}

	// This one frees no room for the state file.
	fill()
	r.want("warned", strings.Contains(r.MustRun("ensure", "dir", "small/empty", "--absent").Stderr, "not fully recorded"), true)
	r.MustRun("ensure", "file", "small/filler", "--absent")
	r.MustRun("ensure", "dir", "small/empty", "--absent")
	r.MustRun("ensure", "drift")
}
