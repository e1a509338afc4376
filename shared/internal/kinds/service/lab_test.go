package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A rig has the unit "app". At each start and reload it logs what app.conf says,
// and it fails if that is "bad".
type rig struct {
	*testlab.Lab
	*testlab.Systemd
}

func newRig(t *testing.T) rig {
	t.Parallel()
	return rigIn(testlab.New(t))
}

func rigIn(lab *testlab.Lab) rig {
	r := rig{lab, lab.Systemd()}
	r.Write("app.conf", "one")
	r.Write("log", "")
	r.Write("read.sh", `if [ "$(cat app.conf)" = bad ]; then echo "cannot parse app.conf"; exit 1; fi; echo "$1:$(cat app.conf)" >>log`)
	r.Unit("app.service", r.unitText())
	return r
}

func (r rig) unitText() string {
	return fmt.Sprintf(`[Unit]
StartLimitIntervalSec=0
[Service]
WorkingDirectory=%s
ExecStartPre=/bin/sh read.sh start
ExecStart=/bin/sleep infinity
ExecReload=/bin/sh read.sh reload
[Install]
WantedBy=default.target
`, r.Dir)
}

// ensure wants an exit code, and words in the output.
func (r rig) ensure(code int, words, args string) testlab.Output {
	r.T.Helper()
	return r.want(r.Run("ensure", strings.Fields(args)...), code, words)
}

func (r rig) want(out testlab.Output, code int, words string) testlab.Output {
	r.T.Helper()
	if out.Code != code || !strings.Contains(" "+strings.Join(strings.Fields(out.String()), " "), " "+words) {
		r.T.Fatalf("want exit %d and %q, got exit %d:\n%s", code, words, out.Code, out)
	}
	return out
}

// wantLog checks what the unit has read since the last call.
func (r rig) wantLog(want string) {
	r.T.Helper()
	if got := strings.Join(strings.Fields(r.Read("log")), " "); got != want {
		r.T.Fatalf("the unit logged %q, want %q", got, want)
	}
	r.Write("log", "")
}

func (r rig) wantUnit(want string) {
	r.T.Helper()
	if got := r.Show("app", "ActiveState") + " " + r.Show("app", "UnitFileState"); got != want {
		r.T.Fatalf("the unit is %s, want %s", got, want)
	}
}
