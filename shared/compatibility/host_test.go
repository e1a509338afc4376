package compatibility

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// eachDirection has one build store data, and the other one use it.
func eachDirection(t *testing.T, test func(t *testing.T, writer, reader *testlab.Lab)) {
	t.Parallel()
	t.Run("today reads the release", func(t *testing.T) {
		t.Parallel()
		lab := newHost(t)
		test(t, lab.Release(), lab)
	})
	t.Run("the release reads today", func(t *testing.T) {
		t.Parallel()
		lab := newHost(t)
		test(t, lab, lab.Release())
	})
}

// newHost returns a lab whose folder "host" holds files that others wrote.
func newHost(t *testing.T) *testlab.Lab {
	lab := testlab.New(t)
	lab.Setenv("ENSURE_PLUGIN_PATH", testlab.Released(t, "plugins"))
	for name, content := range map[string]string{
		"host/motd": "the original\n", "host/token": "old secret\n", "host/crontab": "", "host/obsolete": "x\n",
		"host/sshd_config": "Port 22\nUseDNS yes\nMatch User a\n  Banner none\n", "host/hosts": "127.0.0.1 localhost\r\n",
		"host/app.ini": "[db]\nport = 1\n", "host/www/index.html": "old\n", "site/index.html": "new\n", "site/css/site.css": "p {}\n",
	} {
		lab.Write(name, content)
	}
	lab.MustRun("ln", "-s", "releases/1", "host/current")
	return lab
}

// snapshot describes everything in the folder "host".
func snapshot(lab *testlab.Lab) map[string]string {
	lab.T.Helper()
	all := map[string]string{}
	err := filepath.Walk(lab.Path("host"), func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = lab.Read(path)
		}
		all[path] = fmt.Sprint(info.Mode(), " ", content)
		return nil
	})
	if err != nil {
		lab.T.Fatal(err)
	}
	return all
}

func wantHost(lab *testlab.Lab, want map[string]string) {
	lab.T.Helper()
	if diff := cmp.Diff(want, snapshot(lab)); diff != "" {
		lab.T.Errorf("the host differs (-want +got):\n%s", diff)
	}
}

func wantExit(lab *testlab.Lab, out testlab.Output, code int, texts ...string) {
	lab.T.Helper()
	if out.Code != code {
		lab.T.Errorf("exit %d, want %d:\n%s", out.Code, code, out)
	}
	for _, text := range texts {
		if !strings.Contains(out.String(), text) {
			lab.T.Errorf("the output lacks %q:\n%s", text, out)
		}
	}
}

const applyFile = `resources:
  - {kind: dir, path: host/app, mode: "0750"}
  - {kind: file, path: host/motd, content: "ours\n", backup: true}
  - {kind: file, path: host/token, content: secret, sensitive: true, mode: "0600"}
  - {kind: file, path: host/obsolete, state: absent}
  - {kind: line, path: host/sshd_config, line: Port 2222, region_end: "^Match "}
  - {kind: line, path: host/sshd_config, line: UseDNS no, regexp: "^#?UseDNS", manager: ansible}
  - {kind: line, path: host/sshd_config, line: Protocol 1, state: absent}
  - {kind: line, path: host/hosts, line: "# a line with no key"}
  - {kind: line, path: host/app/pgpass, line: "db:5432:app:secret", sensitive: true}
  - {kind: block, path: host/hosts, name: cluster, content: 192.0.2.1 db}
  - {kind: mode, path: host/crontab, mode: "0600"}
  - {kind: link, path: host/current, target: releases/2}
  - {kind: tree, path: host/www, source: site, purge: true, exclude: [cache]}
  - {kind: ini, path: host/app.ini, section: db, key: port, value: "5432"}
`

func TestTheStateFile(t *testing.T) {
	eachDirection(t, func(_ *testing.T, writer, reader *testlab.Lab) {
		writer.MustRun("ensure", "apply", writer.Write("site.yml", applyFile))
		applied := snapshot(writer)

		wantExit(reader, reader.Run("ensure", "drift", "--strict"), 0)
		wantExit(reader, reader.Run("ensure", "apply", "site.yml"), 0, "changed=0")
		wantHost(reader, applied)
		wantExit(reader, reader.Run("ensure", "line", "host/sshd_config", "UseDNS yes"), 1, "ansible")

		edited := []string{"host/motd", "host/token", "host/sshd_config", "host/hosts", "host/app/pgpass", "host/app.ini", "host/www/extra"}
		for _, name := range edited {
			reader.Write(name, "")
		}
		for _, lab := range []*testlab.Lab{reader, writer} {
			wantExit(lab, lab.Run("ensure", "drift"), 3, edited[:len(edited)-1]...)
		}
		reader.MustRun("ensure", "apply", "site.yml")
		wantExit(writer, writer.Run("ensure", "drift"), 0)
	})
}

func TestTheApplyLock(t *testing.T) {
	eachDirection(t, func(_ *testing.T, holder, other *testlab.Lab) {
		write := []string{other.Command("ensure").Path, "dir", "host/new"}
		stranger := append([]string{"lock", "run", "--", "env", "-u", "ENSURE_LOCK_ID"}, write...)
		wantExit(holder, holder.Run("ensure", stranger...), 2, "held by env")
		wantExit(holder, holder.Run("ensure", append([]string{"lock", "run", "--"}, write...)...), 0, "changed")
	})
}

func TestTheInventorysConfiguration(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.MustRun("cp", "-R", testlab.ReleaseRoot(t)+"/examples/inventory/.", ".")
	lab.Release().MustRun("ensure-inventory", "init", "ini/hosts.ini")
	for _, folder := range []string{"ini", "machines"} {
		list := func(program string) (inventory any) {
			link := lab.Path(folder + "/ensure-inventory") // it reads the configuration beside it
			lab.MustRun("ln", "-sf", program, link)
			decode(lab, lab.MustRun(link, "--list"), &inventory)
			return inventory
		}
		if diff := cmp.Diff(list(testlab.Released(t, "ensure-inventory")), list(testlab.Built(t, "ensure-inventory"))); diff != "" {
			t.Errorf("%s (-release +today):\n%s", folder, diff)
		}
	}
}
