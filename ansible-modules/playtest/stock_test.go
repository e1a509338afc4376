package playtest

import "testing"

func TestWhatStaysWithTheStockPlugin(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.useSession()
	r := c.play(`
- {name: named, copy: {content: x, dest: "{{ work }}/named"}, vars: {ansible_connection: ssh}}
- {name: transfer, copy: {content: x, dest: "{{ work }}/sent"}, vars: {ansible_sftp_extra_args: -q}}
- {name: variable, debug: {msg: "{{ ansible_connection }}"}}
- raw: echo edited >{{ work }}/sent
`, "-vvv")
	if routes := r.routes("named"); routes != nil {
		t.Errorf("a host that names Ansible's plugin took the routes %q", routes)
	}
	r.wantRoute("transfer", "^the stock plugin: sftp has options of its own")
	r.want("variable", "ok").said("ensure.core.ssh")
	c.wantDrift(3, "sent: content changed")
}
