package plugin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Serve answers the host's calls with editor, and ends the program when the
// host is done or gone. It is all that a plugin's main function does.
//
// The editor is called concurrently. Its options come as encoding/json decodes
// them, with numbers as json.Number. What it prints is discarded.
func Serve(editor kind.Editor) {
	if os.Getenv(handshake.MagicCookieKey) != handshake.MagicCookieValue {
		fmt.Fprintf(os.Stderr, "%s is a plugin for ensure (protocol %d), and does nothing by itself. Name its folder in %s.\n",
			filepath.Base(os.Args[0]), protocolVersion, EnvPath)
		os.Exit(1)
	}
	go func() {
		// The host holds the other end of standard input for as long as it lives.
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins:         goplugin.PluginSet{serviceName: binding{editor}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, DisableTime: true}),
	})
	os.Exit(0)
}

// A service offers an editor through net/rpc. It checks each edit by reading
// it back, so that a faulty one is never written.
type service struct{ editor kind.Editor }

func (s service) Locate(in request, out *reply) (err error) {
	defer recoverAsError(&err)
	var options map[string]any
	decoder := json.NewDecoder(bytes.NewReader(in.Options))
	decoder.UseNumber()
	if err := decoder.Decode(&options); err != nil {
		return err
	}
	setting, err := s.editor.Locate(options, in.Removing)
	if err == nil && setting.Key == "" {
		return errors.New("the plugin is faulty: Locate gave no key")
	}
	out.Key, out.Address, out.Value = setting.Key, setting.Address, setting.Value
	return err
}

func (s service) Get(in request, out *reply) (err error) {
	defer recoverAsError(&err)
	out.Value, out.Found, err = s.editor.Get(in.Content, in.Address)
	return err
}

func (s service) Set(in request, out *reply) (err error) {
	defer recoverAsError(&err)
	out.Content, err = s.editor.Set(in.Content, in.Address, in.Value)
	if err != nil {
		return err
	}
	value, found, err := s.editor.Get(out.Content, in.Address)
	if err != nil || !found || value != in.Value {
		return errors.Join(errors.New("the plugin is faulty: Get does not return the value that Set wrote"), err)
	}
	return nil
}

func (s service) Remove(in request, out *reply) (err error) {
	defer recoverAsError(&err)
	out.Content, err = s.editor.Remove(in.Content, in.Address)
	if err != nil {
		return err
	}
	if _, found, err := s.editor.Get(out.Content, in.Address); err != nil || found {
		return errors.Join(errors.New("the plugin is faulty: Get still finds the setting after Remove"), err)
	}
	return nil
}

// recoverAsError turns a panic into the error of one call. It repeats only the
// runtime's own messages, since any other may hold a secret.
func recoverAsError(err *error) {
	switch cause := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("the plugin panicked at %s: %w", panicSite(), cause)
	default:
		*err = fmt.Errorf("the plugin panicked at %s", panicSite())
	}
}

func panicSite() string {
	const ownFrames = 3 // runtime.Callers, panicSite and recoverAsError
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(strings.TrimPrefix(frame.Function, "internal/"), "runtime") {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}
