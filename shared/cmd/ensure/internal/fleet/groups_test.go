package fleet

import (
	"fmt"
	"strings"
	"testing"
)

func TestFoldNames(t *testing.T) {
	for names, want := range map[string]string{
		"web2 web1":                           "web1 web2",
		"web10 web8 web9 db100 web12":         "db100 web12 web{8..10}",
		"w08 w09 w10 w8":                      "w8 w{08..10}",
		"w8 w9 w10 w09":                       "w09 w{8..10}",
		"a1.dc1 a2.dc1 a3.dc1 a1.dc2":         "a1.dc2 a{1..3}.dc1",
		"10.0.0.1 10.0.0.2 10.0.0.3 10.0.1.1": "10.0.0.{1..3} 10.0.1.1",
	} {
		if got := strings.Join(foldNames(strings.Fields(names)), " "); got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func TestHostsWithOneFindingAreOneEntry(t *testing.T) {
	var groups Groups
	for i := 1; i <= 200; i++ {
		host := fmt.Sprintf("web%03d", i)
		if i == 7 {
			groups.Add(host, "its own\nin two lines\n")
		}
		groups.Add(host, "bad line\n", "", "bad mode", "bad line\n")
	}
	want := "web{001..200} (200 hosts):\n    bad line\n    bad mode\n\nweb007:\n    its own\n    in two lines\n\n"
	if got := groups.String(); got != want {
		t.Errorf("got:\n%s", got)
	}
}
