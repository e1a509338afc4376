package hclcmd

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

var notInSetName = regexp.MustCompile(`[^a-z0-9]+`)

type manifestFlags struct {
	hclgen.ManifestOptions
	paths    []string
	resource string
}

func newManifest() *cobra.Command {
	var f manifestFlags
	cmd := &cobra.Command{
		Use:   "manifest -f PATH...",
		Short: "Write a Kubernetes manifest as a Terraform resource",
		Long: `Print an ensure_manifest resource whose objects are native HCL values, ready to
take variables. Each PATH is a YAML or JSON file or a folder of them; - alone is
standard input. No cluster is asked.`,
		Example: `  ensure hcl manifest -f deploy/ --name shop > shop.tf
  helm template shop ./chart | ensure hcl manifest -f - --name shop
  ensure hcl manifest -f app.yaml --resource kubernetes_manifest --import`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.paths, "filename", "f", nil, "a manifest file or folder at this `PATH`")
	flags.StringVar(&f.Name, "name", "", "the set's name (default: that of the first PATH)")
	flags.StringVar(&f.Namespace, "namespace", "", "the namespace of objects that declare none")
	flags.StringVar(&f.resource, "resource", "ensure_manifest", "the resource `type`: ensure_manifest, or kubernetes_manifest for one resource an object")
	flags.StringSliceVar(&f.ClusterScoped, "cluster-scoped", nil, "for kubernetes_manifest, custom `kinds` that have no namespace")
	flags.BoolVar(&f.Import, "import", false, "also write import blocks, for what the cluster already has")
	flags.BoolVar(&f.ProviderBlocks, "provider-blocks", false, "also write required_providers")
	return cmd
}

func (f *manifestFlags) run(cmd *cobra.Command, args []string) error {
	paths := slices.Concat(f.paths, args)
	write := hclgen.Manifest
	switch {
	case len(paths) == 0:
		return errors.New("expected -f PATH, a manifest file or folder")
	case f.resource == "kubernetes_manifest" && f.Name != "":
		return errors.New("--name cannot be used with --resource kubernetes_manifest, which has no sets")
	case f.resource == "kubernetes_manifest":
		write = hclgen.KubernetesManifests
	case f.resource != "ensure_manifest":
		return fmt.Errorf("--resource: expected ensure_manifest or kubernetes_manifest, got %q", f.resource)
	case len(f.ClusterScoped) > 0:
		return errors.New("--cluster-scoped needs --resource kubernetes_manifest; ensure_manifest asks the cluster")
	case f.Name == "":
		f.Name = setNameFor(paths[0])
		if f.Name == "" {
			return errors.New("expected --name, the name of the set")
		}
	}
	objects, err := readObjects(cmd.InOrStdin(), paths)
	if err != nil {
		return err
	}
	contents := make([]map[string]any, len(objects))
	for i, object := range objects {
		contents[i] = object.Content
	}
	code, warnings, err := write(contents, f.ManifestOptions)
	if err != nil {
		return err
	}
	cli.Warn(cmd, warnings...)
	return printCode(cmd, code)
}

func readObjects(stdin io.Reader, paths []string) ([]manifest.Object, error) {
	if !slices.Equal(paths, []string{"-"}) {
		return manifest.Read(paths...)
	}
	text, err := input.Read(stdin, "standard input", yaml11.MaxSize)
	if err != nil {
		return nil, err
	}
	return manifest.Parse("standard input", text)
}

func setNameFor(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return strings.Trim(notInSetName.ReplaceAllString(strings.ToLower(name), "-"), "-")
}
