package session

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/hashicorp/yamux"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/warm"
)

type server struct {
	login   login
	store   store
	spare   spare
	pythons *warm.Keeper
}

// Serve answers requests, side by side, until the link ends. id names the
// session to the warm Pythons, which end with it. hello is one line for Relay's caller.
func Serve(id, hello string, in io.Reader, out io.WriteCloser) error {
	s := &server{login: findLogin(), store: store{parts: map[string][]byte{}}, pythons: warm.Keep(id)}
	if _, err := fmt.Fprintln(out, greeting, hello); err != nil {
		return err
	}
	widen(in)
	session, err := yamux.Server(link{in, out}, streams())
	if err != nil {
		return err
	}
	for {
		stream, err := session.AcceptStream()
		if err != nil {
			return nil //nolint:nilerr // the end of the link is the end of the session
		}
		go s.serve(stream)
	}
}

func (s *server) serve(stream io.ReadWriteCloser) {
	defer stream.Close()
	in, out := &input{frames: bufio.NewReader(stream), store: &s.store}, &answer{stream: stream}
	var req request
	kind, body, err := readFrame(in.frames, nil)
	if err != nil || kind != requestFrame || json.Unmarshal(body, &req) != nil {
		return
	}
	if req.User != nil {
		s.pythons.SwitchTo(*req.User)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	var r result
	switch req.Action {
	case "run":
		r.Code, err = s.run(ctx, req, out, func(stdin io.Writer, end func()) {
			if in.copyTo(stdin) == errAbandoned { //nolint:errorlint // it is never wrapped
				cancel()
			}
			end()
			in.watch(cancel)
		})
	case "put":
		err = put(req, in)
	case "fetch":
		go func() {
			_ = in.copyTo(io.Discard)
			in.watch(cancel)
		}()
		err = fetch(ctx, req, out)
	case "make", "permit", "remove":
		err = scratch(req)
	case "switch":
	default:
		err = fmt.Errorf("unknown action %q", req.Action)
	}
	if err != nil {
		r.Error = err.Error()
	}
	r.Kept = in.kept.Load()
	if req.Action == "run" || req.Action == "switch" {
		turn := s.spare.end()
		if req.Early {
			defer s.spare.startAfter(s.login, req, turn)
		}
	}
	out.finish(r)
}
