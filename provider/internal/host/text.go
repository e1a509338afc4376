package host

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"golang.org/x/text/unicode/norm"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// maxCopied bounds the text that goes from the disk into Terraform's state.
const maxCopied = 1 << 20

// These stand in the state for text that was not copied there. As a configured
// value, each means that the text stays as the host has it.
const (
	notImported = "(not read by import)"
	notCopied   = "(changed on the host, and not read)"
)

var (
	errTextMissing  = errors.New("the text is to stay as the host has it, but the host has none; give the real text")
	errTextTooLarge = errors.New("the text is to stay as the host has it, but is over 16 MB; give it through source")
)

func isWithheld(text string) bool { return text == notImported || text == notCopied }

func (d definition) holdsWithheld(v tfvalue.Object) bool {
	return slices.ContainsFunc(d.textAttributes(), func(name string) bool { return isWithheld(v.Text(name)) })
}

// inClear reports whether the state holds the very text that is on the disk.
func (d definition) inClear(state tfvalue.Object) bool {
	return slices.ContainsFunc(d.textAttributes(), state.Has) &&
		!d.holdsWithheld(state) && !state.Flag("sensitive") && !state.Flag("backrefs") && !state.Flag("create_only")
}

func (d definition) isSecret(v tfvalue.Object) bool {
	return v.Has(d.writeOnly()) || v.Flag("sensitive")
}

// claimsAt returns the claims on a file, and whether it is known to hold a
// secret. A state file that cannot be read must not fail a refresh.
func (p *process) claimsAt(ctx context.Context, host engine.Host, at location) (claims []state.Claim, secret bool) {
	entries, _ := host.List(ctx, engine.Selector{Paths: []string{at.path}})
	for _, entry := range entries {
		claims = append(claims, entry.Claims...)
	}
	return claims, p.secrets.held.has(at) || slices.ContainsFunc(claims, func(c state.Claim) bool { return c.Sensitive })
}

// copyText puts the disk's text where the state has text in clear, which gives
// the plan its diff. Another resource may have written a secret into it, and only
// a state file that knows this resource can rule that out.
func (r *hostResource) copyText(ctx context.Context, host engine.Host, v tfvalue.Object, seen engine.Observation, rec record) {
	if !r.inClear(v) || seen.Value == nil || len(seen.Value) > maxCopied {
		return
	}
	for _, name := range r.textAttributes() {
		found, ok := r.textAs(name, seen.Value)
		if !v.Has(name) || !ok || r.sameText(found, v[name]) {
			continue
		}
		claims, secret := r.claimsAt(ctx, host, location{r.hosts.placeOf(v).Machine, seen.RealPath})
		known := slices.ContainsFunc(claims, func(c state.Claim) bool { return slices.Contains(c.Tokens, rec.Token) })
		if r.Secret && (secret || !known) {
			found = tftypes.NewValue(tftypes.String, notCopied)
		}
		v[name] = found
	}
}

// textAs returns the disk's text as an attribute's value. Under ignore_changes
// that may be written back, so what Terraform would alter is not given.
func (d definition) textAs(name string, text []byte) (tftypes.Value, bool) {
	if name == "content_base64" {
		return tftypes.NewValue(tftypes.String, base64.StdEncoding.EncodeToString(text)), true
	}
	if !utf8.Valid(text) || !norm.NFC.IsNormal(text) {
		return tftypes.Value{}, false
	}
	if decoded, isTyped := d.typedText(text); isTyped {
		value, err := valueOf(decoded, tftypes.DynamicPseudoType)
		return value, err == nil && decoded != nil
	}
	return tftypes.NewValue(tftypes.String, string(text)), true
}

// typedText decodes the text of a kind whose value has any type, which the engine gives as JSON.
func (d definition) typedText(text []byte) (decoded any, isTyped bool) {
	o, _ := d.offered.Find(d.Text)
	if _, dynamic := tfschema.Attribute(o, tfschema.Traits{}).(schema.DynamicAttribute); !dynamic {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if !json.Valid(text) || decoder.Decode(&decoded) != nil {
		return nil, false
	}
	return decoded, true
}

// sameText disregards the line ends that a block takes from its file.
func (d definition) sameText(a, b tftypes.Value) bool {
	plain := func(value tftypes.Value) any {
		if text, ok := tfvalue.Plain(value).(string); ok && d.Name == "block" {
			return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
		}
		return tfvalue.Plain(value)
	}
	return reflect.DeepEqual(plain(a), plain(b))
}

// fillWithheld replaces a stand-in with the host's text, as a secret. If the host
// has none, it takes the text from config.
func (d definition) fillWithheld(ctx context.Context, host engine.Host, wanted, config tfvalue.Object, rec record) error {
	if !d.holdsWithheld(wanted) {
		return nil
	}
	for _, name := range append(d.textAttributes(), "sensitive") {
		wanted.Set(name, nil)
	}
	where := maps.Clone(wanted)
	if d.Name == "line" && !where.Has("key") && !where.Has("regexp") { // the text would have given the key
		where.Set("key", rec.Key)
	}
	spec, err := d.locator(where)
	if err != nil {
		return err
	}
	seen, err := host.Observe(ctx, spec)
	switch {
	case err != nil:
		return err
	case !seen.Found && (config == nil || d.holdsWithheld(config)):
		return &option.Error{Option: d.Text, Err: errTextMissing}
	case !seen.Found:
		for _, name := range append(d.textAttributes(), "sensitive") {
			wanted.Copy(name, config)
		}
		return nil
	case seen.Value == nil && seen.Size > 0 && d.offers("content_base64"):
		return &option.Error{Option: d.Text, Err: errTextTooLarge}
	}
	name := d.textAttributes()[len(d.textAttributes())-1] // base64 where there is one, as it keeps any bytes
	value, ok := d.textAs(name, seen.Value)
	if !ok {
		value = tftypes.NewValue(tftypes.String, string(seen.Value))
	}
	wanted[name] = value
	wanted.Set("sensitive", true)
	return nil
}
