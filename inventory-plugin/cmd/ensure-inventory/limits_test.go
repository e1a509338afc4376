package main

import (
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestAHugeInputIsRefusedCheaply(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.Write("hosts", "h")
	lab.Write("sealed", "$ANSIBLE_VAULT;1.1;AES256\n0a0a")
	for _, dir := range []string{"backend", "workspace", "local", "pulled"} {
		lab.Write(dir+"/main.tf", "")
	}
	lab.Write("config/"+".ensure-inventory.yml", "")
	lab.Write("vars/hosts", "h")
	for _, name := range []string{
		"huge", "huge.tfstate", "huge.cfg", "config/.ensure-inventory.yml", "vars/group_vars/all",
		"backend/.terraform/terraform.tfstate", "workspace/.terraform/environment", "local/terraform.tfstate",
	} {
		if err := os.Truncate(lab.Write(name, ""), 513<<20); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chmod(lab.Write("endless", "#!/bin/sh\nexec cat /dev/zero"), 0o755); err != nil {
		t.Fatal(err)
	}
	lab.Write("pulled.ensure-inventory.yml", "sources: [{terraform: pulled, command: "+lab.Path("endless")+"}]")

	refuses := func(mostMiB int64, args string) {
		t.Helper()
		cmd := lab.Command("ensure-inventory", strings.Fields(args+" --list")...)
		wantOutput(t, lab.Capture(cmd), 1, "is larger than the limit of")
		// Only Linux counts in KiB.
		if used := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10; runtime.GOOS == "linux" && used > mostMiB {
			t.Errorf("%s took %d MiB", args, used)
		}
	}
	for _, args := range []string{
		"-i huge", "-i huge.tfstate", "-i config/.ensure-inventory.yml", "-i vars", "-i backend", "-i workspace", "-i local", "-i endless",
		"-i hosts --limit @huge", "-i hosts --limit @/dev/zero", "-i hosts -e @huge",
		"-i sealed --vault-password-file huge", "-i sealed --vault-password-file /dev/zero", "-i sealed --vault-password-file endless",
	} {
		refuses(256, args)
	}
	refuses(768, "-i pulled.ensure-inventory.yml")
	lab.Setenv("ANSIBLE_CONFIG", lab.Path("huge.cfg"))
	refuses(256, "-i hosts")
}
