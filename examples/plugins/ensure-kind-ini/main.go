// Command ensure-kind-ini is the plugin kind "ini": one key in one section of
// an INI file, with every other byte kept as it is.
package main

import "github.com/ensure-suite/terraform-provider-ensure/shared/plugin"

func main() { plugin.Serve(editor{}) }
