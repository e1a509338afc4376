package remote

import (
	"os"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestATargetGetsNoFileThatTheRequestDoesNotName(t *testing.T) {
	lab := testlab.New(t)
	lab.Write("site/index.html", "public")
	lab.Write("site/.env", "excluded")
	lab.Write("private/key", "outside")
	if err := os.Symlink("../private", lab.Path("site/link")); err != nil {
		t.Fatal(err)
	}
	site, exclude := lab.Path("site"), []string{".env"}
	l := lendSources(rpc.Handlers{}, engine.Request{Specs: kind.List{&kind.Tree{Source: site, Exclude: exclude}}})
	defer l.close()

	for _, asked := range []wire.Listing{{Path: lab.Path("private"), Exclude: exclude}, {Path: site}} {
		if files, err := l.list(t.Context(), asked); err == nil {
			t.Errorf("%v listed %v", asked, files)
		}
	}
	if _, err := l.list(t.Context(), wire.Listing{Path: site, Exclude: exclude}); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"index.html": "public", ".env": "", "link": "", "link/key": "", "../private/key": ""} {
		if chunk, err := l.open(t.Context(), wire.SourceFile{Path: site, Name: name}); string(chunk.Data) != want || (err == nil) != (want != "") {
			t.Errorf("%s gave %q, %v", name, chunk.Data, err)
		}
	}
}
