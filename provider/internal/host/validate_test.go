package host_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestValidateFindsBadOptionsAndAcceptsUnknownOnes(t *testing.T) {
	cases := []struct{ kind, attributes, want string }{
		{"dir", `mode = "rwx"`, `"rwx" is not a mode`},
		{"dir", `on_destroy = "remove"`, "must be one of"},
		{"dir", `drift = ["x"]`, "name it in ignore_changes"},
		{"dir", `mode = var.u; owner = var.u`, ""},
		{"dir", `ssh = { host = "-oProxyCommand=x" }`, "expected a host name"},
		{"dir", `ssh = { host = var.u, port = 0 }`, "expected a port"},
		{"dir", `ssh = { host_key = "SHA256:x" }`, "expected a public key"},
		{"dir", `ssh = { host = var.u, user = var.u, sudo = true }`, ""},
		{"dir", `ssh = var.u`, ""},
		{"dir", `ssh = { hostname = "other" }`, "hostname: is not a setting of ssh; use host"},
		{"dir", `ssh = { host = "web", username = "a", password = "b" }`, "use private_key"},
		{"dir", `ssh = { host = "web", address = "192.0.2.1" }`, ""},
		{"dir", `ssh = { hots = "other" }`, "check the spelling"},
		{"dir", `ssh = { host = "web", private_key = "x" }`, "expected the text of a private key"},
		{"dir", `ssh = { bastion_host = "a b" }`, "bastion_host: expected a host name"},
		{"file", ``, "exactly one of"},
		{"file", `content = "a"; source = "b"; mode = var.u`, "exactly one of"},
		{"file", `content = "a"; content_wo = "b"`, "only one of content and content_wo"},
		{"file", `content = "a"; content_wo_version = 1`, "needs content_wo"},
		{"file", `content_base64 = "!"`, "base64"},
		{"file", `content = var.u; mode = "0999"`, "is not a mode"},
		{"file", `content = "a"; validate = "true"`, "must hold %s"},
		{"file", `content = "(not read by import)"`, "Give the real text"},
		{"file", `content = ""`, ""},
		{"file", `content = var.u; source = var.u; content_wo = var.u`, ""},
		{"line", ``, "line: is required"},
		{"line", `line = "p\nq"`, "use block"},
		{"line", `line_wo = "p\nq"`, "line_wo: must not hold a line end"},
		{"line", `line = "a"; regexp = "("`, "regexp: "},
		{"line", `line = "a"; on_multiple = "any"`, "expected one of error, first, last, all"},
		{"line", `line = "a"; key = "a"; regexp = "a"`, "only one of key and regexp"},
		{"line", `line = "\\1"; regexp = var.u; backrefs = true; match = var.u`, ""},
		{"line", `line = var.u; on_multiple = var.u; create = var.u`, ""},
		{"mode", ``, "at least one of mode, owner and group"},
		{"mode", `owner = var.u`, ""},
		{"block", `content = "a"`, "name: is required"},
		{"block", `content = "a"; marker = var.u`, ""},
		{"link", `target = ""`, "must not be empty"},
		{"tree", `source = var.u; exclude = ["["]`, "not a glob pattern"},
		{"tree", `source = "s"; exclude = [null]`, "item 1"},
		{"tree", `source = var.u; exclude = [var.u]`, ""},
		{"custom", `kind = "file"`, "cannot name a plugin"},
		{"custom", `kind = "ini"; options = "a"`, "expected a mapping"},
		{"custom", `kind = var.u; options = { a = var.u }`, ""},
	}
	withBoth(t, func(t *testing.T, l lab) {
		config := `variable "u" {}`
		for i, c := range cases {
			config += fmt.Sprintf("\nresource \"ensure_%s\" \"n%d\" {; path = var.u; %s; }", c.kind, i, c.attributes)
		}
		l.config(config)
		var result struct {
			Diagnostics []struct {
				Detail  string
				Snippet struct{ Context string }
			}
		}
		l.must(json.Unmarshal([]byte(l.Run(l.Program, "validate", "-json").Stdout), &result))
		for i, c := range cases {
			got := ""
			for _, d := range result.Diagnostics {
				if strings.HasSuffix(d.Snippet.Context, fmt.Sprintf(`"n%d"`, i)) {
					got += d.Detail
				}
			}
			if !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("ensure_%s { %s }: got %q, want %q", c.kind, c.attributes, got, c.want)
			}
		}
	})
}
