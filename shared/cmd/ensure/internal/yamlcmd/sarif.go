package yamlcmd

import (
	"net/url"
	"path/filepath"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/lint"
)

type object = map[string]any

var checkTitles = map[yaml11.Check]string{
	yaml11.CheckOctal:      "A leading zero changes the base of a number",
	yaml11.CheckBase60:     "Digits between colons become a base 60 number",
	yaml11.CheckLostDigits: "A number loses digits that were written",
	yaml11.CheckExponent:   "Digits around an e are a number to some tools only",
	yaml11.CheckNumber:     "Text becomes a number",
	yaml11.CheckDate:       "Text becomes a date",
	yaml11.CheckBoolean:    "A word becomes a boolean",
	yaml11.CheckNull:       "A key becomes null",
	yaml11.CheckUnreadable: "The consumer refuses the scalar",
}

// sarifLog returns a SARIF 2.1.0 log of one run.
func sarifLog(version string, findings []lint.Finding, faults []error) object {
	rules, results, notifications := []object{}, []object{}, []object{}
	for _, check := range yaml11.Checks() {
		rules = append(rules, object{"id": check, "shortDescription": object{"text": checkTitles[check]}})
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
			"tool":        object{"driver": object{"name": "ensure yaml lint", "version": version, "rules": rules}},
			"invocations": []object{{"executionSuccessful": len(faults) == 0, "toolExecutionNotifications": notifications}},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
		}},
	}
}

func sarifResult(f lint.Finding) object {
	level := "warning"
	if f.Check == yaml11.CheckUnreadable {
		level = "error"
	}
	uri := url.URL{Path: filepath.Clean(f.File)}
	if filepath.IsAbs(f.File) {
		uri.Scheme = "file"
	}
	return object{
		"ruleId":  f.Check,
		"level":   level,
		"message": object{"text": f.Message},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": uri.String()},
			"region": object{
				"startLine": f.Line, "startColumn": f.Column, "endColumn": f.Column + utf8.RuneCountInString(f.Scalar),
			},
		}}},
	}
}
