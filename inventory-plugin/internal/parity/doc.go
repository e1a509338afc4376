// Package parity holds the tests that compare ensure-inventory with the real Ansible. It has no other code.
package parity
