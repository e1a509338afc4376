package testlab

import (
	"fmt"
	"strings"
)

// WriteLargeModule writes a formatted Terraform module with this many variables
// and half as many outputs. One variable in longEvery has a 400-line type.
func (l *Lab) WriteLargeModule(dir string, variables, longEvery int) {
	l.T.Helper()
	var long strings.Builder
	for group := range 40 {
		fmt.Fprintf(&long, "    group_%d = optional(object({\n", group)
		for field := range 4 {
			fmt.Fprintf(&long, "      name_%d = optional(string, \"a\")\n      size_%[1]d = optional(list(number), [1, 2])\n", field)
		}
		long.WriteString("    }), {})\n")
	}
	var inputs, outputs []string
	for i := range variables {
		body := "  type        = string\n  default     = \"value\"\n"
		switch {
		case i == 0:
			body = "  type = object({\n    id = string\n" + long.String() + "  })\n"
		case i%longEvery == 0:
			body = "  type = map(object({\n" + long.String() + "  }))\n  default = {}\n"
		}
		inputs = append(inputs, fmt.Sprintf("variable \"input_%d\" {\n  description = \"What input %[1]d is for\"\n%s}\n", i, body))
		if i%2 == 0 {
			outputs = append(outputs, fmt.Sprintf("output \"result_%d\" {\n  description = \"Result %[1]d\"\n  value       = var.input_%[1]d\n}\n", i))
		}
	}
	l.Write(dir+"/variables.tf", strings.Join(inputs, "\n"))
	l.Write(dir+"/outputs.tf", strings.Join(outputs, "\n"))
}
