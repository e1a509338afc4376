package parity

import "testing"

func TestValidGroupNames(t *testing.T) {
	for _, choice := range []string{"always", "silently", "ignore"} {
		t.Run(choice, func(t *testing.T) {
			s := newSuite(t)
			s.Setenv("ANSIBLE_CONFIG", s.Write("ansible.cfg", "[defaults]\nforce_valid_group_names = "+choice))
			for _, source := range []string{
				"[web-servers:vars]\na=1\n[web-servers]\nh1\n[web_servers]\nh2\n[1st.é²٣]\nh3\n[٣a]\nh4\n[p-q:children]\nweb_servers",
				"web-servers: {hosts: {h1: , a-b: {z: 1}}, children: {c-d: {hosts: {h2: }}}}\nweb.servers: {hosts: {h3: }}\nc-d: {vars: {y: 2}}",
				printing(`{"web-servers": {"hosts": ["h1"], "children": ["c-d"]}, "c-d": ["h2"], "e-f": {"x": 1}, "_meta": {"hostvars": {}}}`),
			} {
				inv := s.with(files{"hosts": source, "group_vars/web_servers.yml": "valid: 1", "group_vars/web-servers.yml": "written: 1"})
				inv.same("-i", "../hosts", "--list")
				inv.same("-i", "../hosts", "--list", "--export", "--limit", "c-d,web_servers")
			}
			if choice != "ignore" {
				s.with(files{"hosts": "[c-d]\nh\n[p:children]\nc-d"}).refused("hosts:4: under force_valid_group_names", "-i", "../hosts", "--list")
			}
			s.run()
		})
	}
}

func TestSettingsThatChooseSources(t *testing.T) {
	s := newSuite(t)
	s.Setenv("ANSIBLE_CONFIG", s.Write("ansible.cfg", `[defaults]
inventory_ignore_extensions = .yml
inventory_ignore_patterns = ^old, \d\Z
[inventory]
ignore_extensions = .sh,
  ".ini"
export = yes
`))
	s.with(files{
		"d/a.yml": "g: {hosts: {a: }, vars: {x: 1}}", "d/b.ini": "b", "d/c.txt": "c", "d/older": "d", "d/not-old": "e", "d/f1": "f",
		"d/helper.sh": printing(`{"ran": ["h"]}`),
	}).same("-i", "../d", "--list")
	s.run()
}
