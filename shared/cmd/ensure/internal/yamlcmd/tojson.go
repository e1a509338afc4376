package yamlcmd

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

func newToJSON() *cobra.Command {
	var dialect dialectFlag
	cmd := &cobra.Command{
		Use:   "to-json --dialect NAME FILE",
		Short: "Print a YAML file as JSON, as one tool reads it",
		Long: `Print a YAML file as JSON, as one tool reads it. FILE may be - for standard input.

Keys keep their order, and numbers all their digits. Each document of a stream
is printed as one JSON value; the ansible and terraform dialects allow only one.
A duplicate key draws a warning, and its last value wins.`,
		Example: "  ensure yaml to-json --dialect ansible group_vars/all.yml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if dialect.Dialect == "" {
				return errors.New("--dialect is required: expected spec, ansible, kubernetes, terraform, cloudformation or 1.2")
			}
			return toJSON(cmd, args[0], dialect.Dialect)
		},
	}
	dialect.addTo(cmd, "required")
	return cmd
}

// toJSON prints nothing unless the whole file converts.
func toJSON(cmd *cobra.Command, path string, d yaml11.Dialect) error {
	data, err := readInput(cmd, path)
	if err != nil {
		return err
	}
	file := label(path)
	documents, err := loadDocuments(file, data, d)
	if err != nil {
		return err
	}
	if d == yaml11.Ansible && filepath.Ext(path) == ".json" && !documents[0].JSON {
		cli.Warn(cmd, file+" is not strictly JSON, so Ansible reads it as YAML, in which 1e3 is a string")
	}
	var out bytes.Buffer
	for _, document := range documents {
		for _, duplicate := range document.Duplicates {
			cli.Warn(cmd, fmt.Sprintf("%s:%d:%d: %s", file, duplicate.Second.Line, duplicate.Second.Column, duplicate))
		}
		if d == yaml11.Kubernetes && document.Root.Kind == yaml11.Null {
			continue // as kubectl skips an empty document
		}
		compact, err := document.Root.JSON(d)
		if fault, ok := errors.AsType[*yaml11.Error](err); ok {
			fault.File = file
		}
		if err != nil {
			return err
		}
		if err := json.Indent(&out, compact, "", "  "); err != nil {
			return err
		}
		out.WriteByte('\n')
	}
	_, err = out.WriteTo(cmd.OutOrStdout())
	return err
}

func loadDocuments(file string, data []byte, d yaml11.Dialect) ([]yaml11.Document, error) {
	if d != yaml11.Ansible && d != yaml11.Terraform {
		return yaml11.Load(file, data, d)
	}
	document, err := yaml11.LoadOne(file, data, d)
	return []yaml11.Document{document}, err
}
