// Package quickstart runs the demo from a build, and from each way to install.
package quickstart

import (
	"archive/zip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestDemoAsAnOrdinaryUserLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.Copy("examples/quickstart", ".")
	lab.MustRun("mkdir", "bin")
	for _, name := range []string{"ensure", "ensure-inventory", "providers", "collections"} {
		lab.MustRun("cp", "-R", testlab.Built(t, name), "bin")
	}
	lab.Setenv("ENSURE_BIN", lab.Path("bin"))
	lab.BecomeOrdinary()
	if out := lab.Run("sh", "-c", "terraform -help && ansible-playbook --help"); out.Code != 0 {
		t.Skipf("an ordinary user cannot reach the tools; set ENSURE_TOOLS to a folder that is open to all:\n%s", out)
	}
	lab.MustRun("sh", "-c", `rm -rf "$HOME"/.[a-z]*`)

	shown := lab.MustRun("./demo").Stdout
	for _, line := range []string{
		`"web1": {`, `"web2": {`, `"db1": {`,
		"hosts/db1/motd: content changed (terraform)", `hosts/web1/app.conf: line "LogLevel" is missing or changed (ansible)`,
	} {
		if !strings.Contains(shown, line) {
			t.Errorf("the demo does not show %s:\n%s", line, shown)
		}
	}
	if runs := strings.Count(shown, ", by "); runs != 3 {
		t.Errorf("the history has %d runs, want one each for the apply, the playbook and the repair", runs)
	}
	_, quoted, _ := strings.Cut(lab.Read(testlab.Root(t)+"/README.md"), "```console\n$ ensure drift --diff\n")
	quoted, _, _ = strings.Cut(quoted, "```")
	for line := range strings.Lines(quoted) {
		if !strings.Contains(shown, line) {
			t.Errorf("the README quotes %q, which the demo does not print", line)
		}
	}
	if left := lab.MustRun("sh", "-c", `find "$HOME" "$TMPDIR" -mindepth 1`).Stdout; left != "" || quoted == "" {
		t.Errorf("left behind: %q; quoted in the README: %q", left, quoted)
	}
}

// Split at its space, this prefix would have uninstall remove the folder "my".
func TestAPrefixWithASpaceIsRefused(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.Write("my/data", "precious")
	out := lab.Run("make", "-f", testlab.Root(t)+"/Makefile", "uninstall", "PREFIX="+lab.Path("my tools"))
	if out.Code == 0 || !strings.Contains(out.Stderr, "PREFIX") || !lab.Exists("my/data") {
		t.Errorf("want a refusal that removes nothing, got:\n%s", out)
	}
}

const (
	version  = "9.8.7"
	platform = runtime.GOOS + "_" + runtime.GOARCH
)

func TestInstalling(t *testing.T) {
	t.Parallel()
	builder := testlab.New(t)
	builder.MustRun("git", "-c", "safe.directory=*", "clone", "--quiet", "file://"+testlab.Root(t), ".")
	builder.Env = append(builder.Env, goCaches(t)...)
	builder.Env = append(builder.Env, "GOPROXY=off", "ENSURE_TOOLS="+testlab.ToolsDir(t), "VERSION="+version, "PLATFORMS="+platform)

	t.Run("from a clone", func(t *testing.T) {
		user := testlab.New(t)
		builder.MustRun("make", "install", "HOME="+user.Home)
		builder.MustRun("mv", "bin", "moved")
		runInstalled(t, user)
		builder.MustRun("mv", "moved", "bin")

		builder.MustRun("make", "uninstall", "HOME="+user.Home)
		if left := user.MustRun("find", user.Home, "(", "-type", "f", "-path", "*ensure*", "-o", "-name", "ensure-suite", ")").Stdout; left != "" {
			t.Errorf("uninstall left:\n%s", left)
		}
	})

	t.Run("from the archives", func(t *testing.T) {
		builder.MustRun("make", "dist")
		dist, user := builder.Path("dist")+"/", testlab.New(t)
		provider := "terraform-provider-ensure_" + version + "_"
		checkRegistryLayout(t, builder, dist, provider)

		// The steps of docs/guides/getting-started.md.
		user.MustRun("mkdir", user.Home+"/.local")
		user.MustRun("tar", "-xzf", dist+"ensure_"+version+"_"+platform+".tar.gz", "-C", user.Home+"/.local")
		for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
			mirror := filepath.Join(user.Home, ".terraform.d/plugins", registry, "ensure-suite/ensure")
			user.MustRun("mkdir", "-p", mirror)
			user.MustRun("cp", dist+provider+platform+".zip", mirror)
		}
		user.MustRun("ansible-galaxy", "collection", "install", "--offline", dist+"ensure-core-"+version+".tar.gz")
		runInstalled(t, user)
		runUnmodifiedPlaybook(t, user)
		user.Setenv("ANSIBLE_REMOTE_TMP", user.Home+"/tmp")
		user.Write("module/main.tf", `variable "a" { default = 1 }`)
		user.MustRun("ansible", "localhost", "-m", "ensure.core.hcl", "-a", "path=call.tf source=./module") // a compressed binary

		if !user.Exists(user.Home + "/.local/share/bash-completion/completions/ensure.bash") {
			t.Error("the archive has no completions")
		}
		for _, format := range []string{".deb", ".rpm"} {
			if runtime.GOOS == "linux" && !user.Exists(dist+"ensure_"+version+"_"+platform+format) {
				t.Errorf("there is no %s package", format)
			}
		}
	})
}

// goCaches lets a build with an empty home use the modules and objects at hand.
func goCaches(t *testing.T) []string {
	t.Helper()
	lab := testlab.New(t)
	lab.Env = os.Environ()
	paths := strings.Split(lab.MustRun("go", "env", "GOCACHE", "GOMODCACHE").Stdout, "\n")
	return []string{"GOCACHE=" + paths[0], "GOMODCACHE=" + paths[1]}
}

func checkRegistryLayout(t *testing.T, lab *testlab.Lab, dist, provider string) {
	t.Helper()
	verified := lab.MustRun("sh", "-c", `cd "$0" && { sha256sum -c "$1" || shasum -c "$1"; }`, dist, provider+"SHA256SUMS").Stdout
	if want := provider + platform + ".zip: OK\n" + provider + "manifest.json: OK\n"; verified != want {
		t.Errorf("SHA256SUMS gives\n%swant\n%s", verified, want)
	}
	archive, err := zip.OpenReader(dist + provider + platform + ".zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	for _, name := range []string{"terraform-provider-ensure_v" + version, "modules/ensure-module_" + platform} {
		if _, err := archive.Open(name); err != nil {
			t.Error(err)
		}
	}
}

// runInstalled runs the quickstart with nothing configured but PATH.
func runInstalled(t *testing.T, user *testlab.Lab) {
	t.Helper()
	user.Copy("examples/quickstart", ".")
	user.Env[0] = strings.Replace(user.Env[0], "PATH=", "PATH="+user.Home+"/.local/bin:", 1)
	stamps := user.MustRun("sh", "-c", "ensure --version; ensure-inventory --version; ansible-galaxy collection list ensure.core").Stdout
	if strings.Count(stamps, version) != 3 {
		t.Errorf("not everything is version %s:\n%s", version, stamps)
	}
	user.Write("ini.yml", "resources: [{kind: ini, path: app.ini, section: s, key: k, value: v}]")
	user.MustRun("sh", "-c", "ensure apply ini.yml && ensure drift") // the installed plugin
	// Were the provider not installed, init would turn to the network.
	for program, registry := range map[string]string{"terraform": "registry.terraform.io", "tofu": "registry.opentofu.org"} {
		if !user.Exists(filepath.Join(user.Home, ".terraform.d/plugins", registry, "ensure-suite/ensure")) {
			t.Fatalf("the provider is not installed for %s", program)
		}
		user.Setenv("TERRAFORM", program)
		user.MustRun("./demo", "--installed")
	}
}

// runUnmodifiedPlaybook follows the README's first way in.
func runUnmodifiedPlaybook(t *testing.T, user *testlab.Lab) {
	t.Helper()
	sshd := user.SSHD()
	user.UseSSHD(sshd)
	user.Setenv("ANSIBLE_CONFIG", user.Write("ansible.cfg", "[defaults]\ntransport = ensure.core.ssh\n"))
	shown := user.MustRun("ansible-playbook", "-vvv", "-i", "target,", "-e", "root="+user.Dir, "playbook.yml").Stdout
	if !strings.Contains(shown, "ok=2    changed=2") || !strings.Contains(shown, "ensure.core.ssh: ") {
		t.Fatalf("the play did not make its two changes through the session:\n%s", shown)
	}
	onTarget := func(args ...string) testlab.Output {
		return user.Run(user.Home+"/.local/bin/ensure", append(args, "--ssh", "target", "--ssh-config", sshd.Config)...)
	}
	if out := onTarget("drift", "--path", user.Path("app")); out.Code != 0 || !strings.Contains(out.Stderr, "tracked=2 drifted=0") {
		t.Errorf("want the folder and the file recorded, and no drift:\n%s", out)
	}
	if runs := onTarget("history").Stdout; strings.Count(runs, "for ansible") != 1 {
		t.Errorf("the play is not one run:\n%s", runs)
	}
	user.Write("app/app.conf", "Port 9090\n")
	if out := onTarget("drift", "--diff"); out.Code != 3 || !strings.Contains(out.Stdout, "+Port 9090") {
		t.Errorf("drift does not show the edit:\n%s", out)
	}
	if out := onTarget("repair"); out.Code != 0 || user.Read("app/app.conf") != "Port 8080\n" {
		t.Errorf("repair did not put the file back:\n%s", out)
	}
	if out := onTarget("undo"); out.Code != 0 || user.Read("app/app.conf") != "Port 9090\n" {
		t.Errorf("undo did not take the repair back:\n%s", out)
	}
}
