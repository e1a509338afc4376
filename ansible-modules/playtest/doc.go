// Package playtest tests the built collection under real ansible-playbook, sshd and sudo.
package playtest
