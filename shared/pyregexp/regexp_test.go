package pyregexp

import (
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestAgreesWithPython(t *testing.T) {
	cases := [][3]string{ // pattern, text, template
		{`^(?P<k>\w+)=(\d+)`, "café=12", `\g<k>:\2:\1\g<0>`},
		{`(a)(?P<n>b)(c)(?P=n)`, "abcb", `\3\2\1`},
		{`^#?\s*Port(?!s)\b(.*)\Z`, "# Port 22", `Port\1`},
		{`(?<=x)(y{,2})`, "xyyy", `[\1]`},
		{`([]a[]+)`, "z[a]", `\1\t\\`},
		{`([^]]*)\_\<`, "ab_<", `\1\.`},
		{`(?i)(yes)|(no)`, "NO", `<\1>\2`},
		{`a{x}(\Z)`, "a{x}", `\g<1>0`},
	}
	args, got := []string{"-W", "ignore", "-c", "import re, sys\na = sys.argv[1:]\nfor p, s, t in zip(a[::3], a[1::3], a[2::3]): print(re.search(p, s).expand(t))"}, ""
	for _, c := range cases {
		re, err := Compile(c[0], false)
		if err != nil {
			t.Fatal(err)
		}
		template, err := re.Template(c[2])
		groups, _ := re.Groups(c[1])
		if err != nil || groups == nil {
			t.Fatalf("%q: %v, groups %q", c, err, groups)
		}
		args, got = append(args, c[:]...), got+template.Expand(groups)+"\n"
	}
	if want := testlab.New(t).MustRun("python3", args...).Stdout; got != want {
		t.Errorf("got\n%s\nbut Python gives\n%s", got, want)
	}
}

func TestRefusals(t *testing.T) {
	for _, pattern := range []string{"(", "[[:space:]]", "*"} {
		if _, err := Compile(pattern, false); err == nil {
			t.Errorf("the pattern %q was accepted", pattern)
		}
	}
	re, _ := Compile("(a)", false)
	for _, template := range []string{`\2`, `\g<x>`, `a\n`, `a\`, `\q`} {
		if _, err := re.Template(template); err == nil {
			t.Errorf("the template %q was accepted", template)
		}
	}
}
