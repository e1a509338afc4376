package main

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// matchLogLevel makes the SDK log only what Terraform will keep. By default it
// sends a trace of every attribute, which Terraform parses and drops, and which
// takes much of a large plan's time. It returns the level.
func matchLogLevel() string {
	level := strings.ToLower(cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG"), "off"))
	if !slices.Contains([]string{"off", "error", "warn", "info", "debug"}, level) {
		return level
	}
	for _, name := range []string{"TF_LOG_SDK", "TF_LOG_PROVIDER_ENSURE"} {
		if os.Getenv(name) == "" {
			_ = os.Setenv(name, level) // fails only for a malformed name
		}
	}
	return level
}
