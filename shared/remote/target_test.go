package remote

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

const testKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]Target{
		"web":                    {Host: "web"},
		"deploy@web-1.test:2222": {Host: "web-1.test", User: "deploy", Port: 2222},
		"me@corp.test@192.0.2.1": {Host: "192.0.2.1", User: "me@corp.test"},
		"::1":                    {Host: "::1"},
		"[::1]":                  {Host: "::1"},
		"root@[fe80::1%eth0]:22": {Host: "fe80::1%eth0", User: "root", Port: 22},
	} {
		got, err := ParseTarget(text)
		if again, _ := ParseTarget(got.String()); err != nil || got != want || again != want {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "@web", "me@", "web:", "web:0", "web:65536", "web:ssh", "ssh://web"} {
		if got, err := ParseTarget(text); err == nil {
			t.Errorf("%q: got %#v", text, got)
		}
	}
}

func TestTextThatCouldBecomeAnOptionOrACommandIsRefused(t *testing.T) {
	for _, text := range []string{"-oProxyCommand=true", "-F", "a b", "a;b", "$(true)", "`true`", "a\nb", "a\n", "a'b", "a\\b", "%h", "a\x00", "fe80::1%$(true)"} {
		for name, target := range map[string]Target{"host": {Host: text}, "user": {Host: "web", User: text}} {
			_, err := NewClient(target)
			if fault, ok := errors.AsType[*option.Error](err); !ok || fault.Option != name {
				t.Errorf("%s %q: %v", name, text, err)
			}
		}
	}
}

func TestHostKeys(t *testing.T) {
	for _, text := range []string{testKey, testKey + " root@web\n", "\ufeff# web:22\r\n\r\n[web]:22 " + testKey + "\r\n"} {
		if keys, err := (Target{HostKey: text}).hostKeys(); err != nil || !slices.Equal(keys, []string{testKey}) {
			t.Errorf("%q: got %q, %v", text, keys, err)
		}
	}
	for _, text := range []string{"\n", "SHA256:abc", "/etc/ssh/key.pub", strings.Replace(testKey, "ed25519", "rsa", 1), "@revoked " + testKey, testKey + "\n*"} {
		if err := (Target{Host: "web", HostKey: text}).Validate(); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestAKeyGivenForItsPathIsNotQuoted(t *testing.T) {
	err := Target{Host: "web", IdentityFile: "-----BEGIN OPENSSH PRIVATE KEY-----\nsecret"}.Validate()
	if err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestOptionsRoundTrip(t *testing.T) {
	want := Target{Host: "web", User: "deploy", Port: 2222, IdentityFile: "key", ConfigFile: "config", HostKey: testKey, Sudo: true, ConnectTimeout: time.Minute,
		PrivateKey: "a", SudoPassword: "b", BastionHost: "jump", BastionUser: "c", BastionPort: 22, BastionPrivateKey: "d", BastionHostKey: testKey}
	var got Target
	if err := got.Options().Decode(want.Options().Encode()); err != nil || got != want {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestAPasswordIsNotQuoted(t *testing.T) {
	_, parsed := ParseTarget("root:sesame@web")
	for _, err := range []error{parsed, Target{Host: "root:sesame@web"}.Validate()} {
		if err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("got %v, want an error without the password", err)
		}
	}
}
