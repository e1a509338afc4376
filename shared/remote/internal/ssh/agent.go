package ssh

import (
	"bytes"
	"errors"
	"net"
	"os"

	cryptossh "golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// ParseKey reads a private key in OpenSSH's or a PEM format. Its error quotes none of the text.
func ParseKey(text string) (any, error) {
	key, err := cryptossh.ParseRawPrivateKey(bytes.TrimSpace(input.Text([]byte(text))))
	if errors.As(err, new(*cryptossh.PassphraseMissingError)) {
		return nil, errors.New("the key has a passphrase; put it in the agent, or give it without one")
	} else if err != nil {
		return nil, errors.New("expected the text of a private key, from its BEGIN line to its END line, and not a path or a public key")
	}
	return key, nil
}

// offerKey lets ssh sign with a key that stays in this process's memory: it is
// served by an agent of the command's own, and only its public half is written.
func (c *Command) offerKey(text string) error {
	key, err := ParseKey(text)
	if err != nil {
		return err
	}
	keyring := agent.NewKeyring()
	if err := keyring.Add(agent.AddedKey{PrivateKey: key}); err != nil {
		return err
	}
	held, err := keyring.List()
	if err != nil {
		return err
	}
	socket, err := c.scratchPath("agent")
	if err != nil {
		return err
	}
	c.agent, err = net.Listen("unix", socket)
	if err != nil {
		return err
	}
	go serveAgent(c.agent, keyring)
	c.args = append(c.args, options("IdentityAgent="+socket, "IdentityFile="+socket+".pub", "IdentitiesOnly=yes")...)
	return os.WriteFile(socket+".pub", cryptossh.MarshalAuthorizedKey(held[0]), 0o600)
}

func serveAgent(listener net.Listener, keyring agent.Agent) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			_ = agent.ServeAgent(keyring, conn) // ends when ssh hangs up
		}()
	}
}
