package parity

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestSeveralSources(t *testing.T) {
	s := newSuite(t)
	inv := s.with(files{
		"d/a.ini": "u\nv\n[g]\nh\n[deep]\nh\n[g:children]\ndeep", "d/B.yml": "g: {hosts: {k: }}", "d/sub/x": "w\n[z]\nh\n[g]\nu\n[all]\nq",
		"d/group_vars/deep.yml": "x: deep", "d/sub/group_vars/g.yml": "x: later",
		"d/.hidden": "no1", "d/README.md": "no2", "d/old.bak": "no3", "d/a~": "no4", "d/ansible.cfg": "[defaults]",
	})
	inv.same("-i", "../d", "--list")
	inv.same("-i", "../d/a.ini", "-i", "../d/sub/x", "--list")
	inv.same("-i", "../d/sub/x", "-i", "../d/a.ini", "-i", "../d/sub/", "-i", "h,zz,", "--list")
	inv.same("-i", "a,b:22, c ,[::1]:23,w[1:2],a:5,h_:2", "--list")
	inv.refused("the source ../nope does not exist", "-i", "../nope", "--list")
	s.run()
}

func TestVarsFolders(t *testing.T) {
	s := newSuite(t)
	with := func(more files) inventory {
		content := files{"hosts": "[g]\nh\na/b\n/abs\n[b]\nh\n[empty]\n[g:vars]\nx=1"}
		maps.Copy(content, more)
		return s.with(content)
	}
	for _, more := range []files{
		{"group_vars/all.yml": "x: 2"},
		{"group_vars/g/": "", "group_vars/g.yml": "hidden: 1"},
		{"group_vars/g": "a: 1", "group_vars/g.yml": "b: 1", "group_vars/b.yaml": "c: 1", "group_vars/b.json": `{"d": 1}`},
		{"group_vars/g.yml/a.yml": "folder: 1", "host_vars/a/b.yml": "slash: 1", "host_vars/abs": "no: 1"},
		{
			"host_vars/h/10.yml": "n: 10", "host_vars/h/9": "n: 9", "host_vars/h/c/d.json": `{"z": 1e3}`, "host_vars/h/conf.d/f.yml": "q: 1",
			"host_vars/h/.x.yml": "r: 1", "host_vars/h/x~": "s: 1", "host_vars/h/x.txt": "t: 1",
		},
		{"group_vars/b.yml": "ansible_group_priority: 9\ny: b", "group_vars/g.yml": "y: g"},
		{"group_vars/g": "", "group_vars/b": "[]", "group_vars/all": "null", "host_vars": "not a folder"},
		{"group_vars/absent.yml": "a: [", "group_vars/g": "1: a\nno: b"},
	} {
		inv := with(more)
		inv.same("-i", "../hosts", "--list")
		inv.same("-i", "../hosts", "--list", "--export")
	}
	broken := with(files{"group_vars/empty.yml": "a: 1\nb: ["})
	broken.same("-i", "../hosts", "--list")
	broken.refused("group_vars/empty.yml:", "-i", "../hosts", "--list", "--export")
	with(files{"group_vars/g": "a=1"}).refused("group_vars/g:1: expected variables as name: value", "-i", "../hosts", "--list")
	s.run()
}

func TestExtraVars(t *testing.T) {
	s := newSuite(t)
	inv := s.with(files{"hosts": "h a=0", "cwd/e.yml": "a: 1\nb: !unsafe x"})
	for _, arguments := range [][]string{
		{`a=1 b="x y" c= d={{ x | y }} e='q' f=a"b" g=a\tb h=\\n i=a=b`}, {"@e.yml", "a=2", ""}, {`{"a": [1e3]}`, "{b: yes}"},
	} {
		args := []string{"-i", "../hosts", "--list"}
		for _, argument := range arguments {
			args = append(args, "-e", argument)
		}
		inv.same(args...)
	}
	inv.refused("--extra-vars:1: expected variables", "-i", "../hosts", "--list", "-e", "[1]")
	inv.refused("or @FILE", "-i", "../hosts", "--list", "-e", "./e.yml")
	s.run()
}

func TestPatterns(t *testing.T) {
	s := newSuite(t)
	inv := s.with(files{
		"hosts":     "[web]\nw1\nw2\nw3\nw12\n[db]\nd1\nw1\n[prod:children]\nweb\ndb\n[w]\nx.y\n[v6]\n::1\n[d1]\nk\n[all:vars]\na=1",
		"cwd/limit": "w2\r\n\n d1 \n",
	})
	for _, pattern := range []string{
		"web[1:2]", "web[1:]", "web[1-2]", "web[:1]", "web[-1]", "web[1:9]", "web[2:1]", "web[2:0]", "w[12]*", "w[!1]", "w[1-2]?", "w", "w*", "x.?", "x.y",
		`~w\d$`, "~(web|db)", "~eb", `~(?!w).*1\Z`, "~(?P<n>w)1", "web:!w1", "web db", "web:&db", "!web", "&db", "!w1,web", "prod[4]", "prod:!web[0]",
		"::1", "localhost", "web[0:1]:db", "web, db:w", "w1,nope", " ", "d1", "all:!d1", "@limit", "ungrouped",
	} {
		inv.same("-i", "../hosts", "--list", "--limit", pattern)
	}
	inv.refused("out of range", "-i", "../hosts", "--list", "--limit", "w[12]")
	inv.refused(`pattern "~("`, "-i", "../hosts", "--list", "--limit", "~(")
	inv.refused("expected a host or group after it", "-i", "../hosts", "--list", "--limit", "!")
	inv.refused("--limit: open nope", "-i", "../hosts", "--list", "--limit", "@nope")
	s.run()
}

func TestVaults(t *testing.T) {
	s := newSuite(t)
	password := s.Write("password", "open sesame\n")
	s.Write("plain/vars", "x: '{{ y }}'\n")
	s.Write("plain/source", "[g]\nsealed v=1\n")
	s.MustRun("ansible-vault", "encrypt", "--vault-id", "dev@password", "plain/vars", "plain/source")
	inline := "v: !vault |\n  " + strings.ReplaceAll(strings.TrimSpace(s.Read("plain/vars")), "\n", "\n  ") + "\n"
	inv := s.with(files{
		"hosts": "other\n[g]\nh", "group_vars/g/vault": s.Read("plain/vars"), "group_vars/all": inline, "sealed": s.Read("plain/source"),
		"cwd/wrong": "wrong", "cwd/get-client": "#!/bin/sh\ntest \"$2\" = dev && echo open sesame",
	})
	inv.same("-i", "../hosts", "-i", "../sealed", "--list", "--vault-password-file", password)
	inv.same("-i", "../hosts", "--list", "--yaml", "--vault-id", "a@wrong", "--vault-id", "dev@get-client")
	inv.same("-i", "../hosts", "--graph")
	inv.same("-i", "../hosts", "--host", "other")
	inv.refused("group_vars/g/vault: it is encrypted; give --vault-password-file", "-i", "../hosts", "--list")
	inv.refused("no vault password that was given opens it", "-i", "../hosts", "--list", "--vault-pass-file", "wrong")
	s.run()

	s.Setenv("ANSIBLE_VAULT_PASSWORD_FILE", password)
	if out := s.MustRun("ensure-inventory", "-i", inv.dir+"/hosts", "--host", "h"); !strings.Contains(out.Stdout, `"x": "{{ y }}"`) {
		t.Errorf("the variable did not open the vault:\n%s", out)
	}
	for _, command := range []string{"explain h x", "report --var x", "lint"} {
		if out := s.Run("ensure-inventory", append(strings.Fields(command), "-i", inv.dir+"/hosts")...); out.Code != 0 || strings.Contains(out.String(), "{{ y }}") {
			t.Errorf("%s shows the content of a vault, or fails:\n%s", command, out)
		}
	}
}

func TestCorpus(t *testing.T) {
	root := testlab.Corpus(t, "inventory")
	s := newSuite(t)
	inv, found := s.with(nil), 0
	err := filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "group_vars" || entry.Name() == "host_vars":
			return filepath.SkipDir
		case entry.IsDir() || entry.Name() == "LICENSE" || entry.Name() == "SOURCE":
			return nil
		}
		found++
		args := []string{"-i", path}
		if playbook := filepath.Join(path, "../../playbook"); s.Exists(playbook) {
			args = append(args, "--playbook-dir", playbook)
		}
		for _, line := range []string{"--list", "--list --export", "--list --yaml", "--graph"} {
			inv.same(append(strings.Fields(line), args...)...)
		}
		return nil
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d inventories: %v", found, err)
	}
	s.run()
}
