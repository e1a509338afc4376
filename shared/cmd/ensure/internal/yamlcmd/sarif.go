package yamlcmd

import (
	"net/url"
	"path/filepath"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/lint"
)

type object = map[string]any

// A rule describes a check. Its level is the usual one; each result has its own.
type rule struct {
	level       lint.Severity
	title, help string
}

var rules = map[yaml11.Check]rule{
	yaml11.CheckOctal: {lint.Warning, "A leading zero changes the base of a number",
		`YAML 1.1 reads 02134 in base 8 and 644 in base 10, so the postcode becomes 1116 and the mode 01204. Quote text, and write a file mode as "0644" unless its reader takes an integer.`},
	yaml11.CheckBase60: {lint.Error, "Digits between colons become a base 60 number",
		"YAML 1.1 reads 22:22 as 1342. Quote port mappings, times of day and hardware addresses."},
	yaml11.CheckLostDigits: {lint.Warning, "A number loses digits that were written",
		"As a number, 2.10 is 2.1 and 08 may be 8. Quote versions and identifiers. An amount can stay as it is."},
	yaml11.CheckExponent: {lint.Warning, "A number gains or loses an exponent",
		"Tools differ on whether 12e34 is a number, and a Helm template prints 20240131 as 2.0240131e+07. Quote hashes and tags, and write amounts in plain digits."},
	yaml11.CheckNumber: {lint.Error, "Text becomes a number",
		"+4930123 loses its sign and 2024_01 its underscore, and Kubernetes refuses a number as a label or an environment value. Quote the text."},
	yaml11.CheckDate: {lint.Note, "Text becomes a date",
		"Ansible reads 2001-12-14 as a date, and Terraform adds a time to it. Quote it if it must stay text."},
	yaml11.CheckBoolean: {lint.Warning, "A word becomes a boolean",
		"YAML 1.1 reads yes, no, on and off as booleans, in keys too. Quote a word, and write a switch as true or false."},
	yaml11.CheckNull: {lint.Warning, "A key becomes null",
		"The keys null and ~ are not text. Quote the key."},
	yaml11.CheckUnreadable: {lint.Error, "The consumer refuses the scalar",
		"The tool that reads this file stops at this scalar. Quote it if it is text."},
}

// sarifLog returns a SARIF 2.1.0 log of one run.
func sarifLog(version string, findings []lint.Finding, templates []string, faults []error) object {
	described, results, notifications := []object{}, []object{}, []object{}
	for _, check := range yaml11.Checks() {
		r := rules[check]
		described = append(described, object{
			"id":                   check,
			"shortDescription":     object{"text": r.title},
			"fullDescription":      object{"text": r.help},
			"help":                 object{"text": r.help + " To keep a value as it is, add the comment: # ensure-lint: ignore=" + string(check)},
			"defaultConfiguration": object{"level": r.level},
		})
	}
	for _, file := range templates {
		notifications = append(notifications, object{"level": "note", "message": object{"text": "skipped the template " + file}})
	}
	for _, f := range findings {
		results = append(results, sarifResult(f))
	}
	for _, fault := range faults {
		notifications = append(notifications, object{"level": "error", "message": object{"text": fault.Error()}})
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "ensure yaml lint", "version": version, "rules": described}},
			"invocations": []object{{"executionSuccessful": len(faults) == 0, "toolExecutionNotifications": notifications}},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
		}},
	}
}

func sarifResult(f lint.Finding) object {
	uri := url.URL{Path: filepath.Clean(f.File)}
	if filepath.IsAbs(f.File) {
		uri.Scheme = "file"
	}
	return object{
		"ruleId":  f.Check,
		"level":   f.Severity,
		"message": object{"text": f.Message},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": uri.String()},
			"region": object{
				"startLine": f.Line, "startColumn": f.Column, "endColumn": f.Column + utf8.RuneCountInString(f.Scalar),
			},
		}}},
	}
}
