package terraform

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A guest agent reports every interface of the guest. The address of a container bridge is the same on many
// machines, the controller among them, so it is never used.

const dockerBridge = "172.17.0.1"

var containerInterface = regexp.MustCompile(`^(docker|br-|veth|virbr|cni|flannel|cali|cilium|kube-|podman|lx[cd]br|incusbr|tunl|vxlan|weave|nodelocaldns)`)

// guestInterface is what an agent, or a DHCP lease, says of one interface.
type guestInterface struct {
	name, mac string
	addresses []string
}

// guestAddresses puts the interfaces that the machine was given, by their MAC addresses, before those that the guest made.
func guestAddresses(interfaces []guestInterface, macs []string) []string {
	var given, others []string
	for _, i := range interfaces {
		switch {
		case containerInterface.MatchString(i.name):
		case slices.ContainsFunc(macs, func(mac string) bool { return strings.EqualFold(mac, i.mac) }):
			given = append(given, i.addresses...)
		default:
			others = append(others, i.addresses...)
		}
	}
	return append(ipv4First(given), ipv4First(without(others, []string{dockerBridge}))...)
}

func ipv4First(candidates []string) []string {
	ipv4 := slices.DeleteFunc(slices.Clone(candidates), func(text string) bool { return strings.Contains(text, ":") })
	return append(ipv4, without(candidates, ipv4)...)
}

func vSphereAddresses(m *Attributes, _ *links) addresses {
	reported := without(m.texts("default_ip_address", "guest_ip_addresses"), []string{dockerBridge})
	configured := m.texts("clone.*.customize.*.network_interface.*.ipv4_address")
	if len(m.texts("default_ip_address")) == 0 {
		return addresses{private: append(configured, reported...)}
	}
	return addresses{private: append(reported, configured...)}
}

// telmateAddresses reads Telmate's provider for Proxmox, whose ipconfig0 is text such as "ip=192.0.2.1/24,gw=192.0.2.254".
func telmateAddresses(m *Attributes, _ *links) addresses {
	configured := func(key string) (found []string) {
		for pair := range strings.SplitSeq(strings.Join(m.texts("ipconfig0"), ""), ",") {
			if address, ok := strings.CutPrefix(strings.TrimSpace(pair), key+"="); ok {
				found = append(found, address)
			}
		}
		return found
	}
	reported := m.texts("default_ipv4_address")
	// With another port, ssh_host can be a machine that forwards to the guest, such as its node.
	if port := m.text("ssh_port"); port == "" || port == "22" {
		reported = append(reported, m.texts("ssh_host")...)
	}
	reported = without(reported, []string{dockerBridge})
	return addresses{private: slices.Concat(configured("ip"), reported, configured("ip6"), m.texts("default_ipv6_address"))}
}

// proxmoxAddresses reads bpg's provider, in which the agent's answer is four lists with an item for each interface.
func proxmoxAddresses(m *Attributes, _ *links) addresses {
	var interfaces []guestInterface
	for i := range max(m.length("ipv4_addresses"), m.length("ipv6_addresses")) {
		item := "." + strconv.Itoa(i)
		interfaces = append(interfaces, guestInterface{
			name: m.text("network_interface_names" + item), mac: m.text("mac_addresses" + item),
			addresses: m.texts("ipv4_addresses"+item, "ipv6_addresses"+item),
		})
	}
	configured := m.texts("initialization.*.ip_config.*.ipv4.*.address", "initialization.*.ip_config.*.ipv6.*.address")
	return addresses{private: ipv4First(append(configured, guestAddresses(interfaces, m.texts("network_device.*.mac_address"))...))}
}

// libvirtAddresses reads the domain of the provider's releases before 0.9, and the data source of later ones.
func libvirtAddresses(m *Attributes, l *links) addresses {
	const dataSource = "data.libvirt_domain_interface_addresses"
	// A name or a number is unique only on one hypervisor, so the nearest data source counts.
	named := l.find(dataSource, "domain", m.texts("name", "id")...).where(func(a *Attributes) bool { return a.resource.state == m.resource.state })
	if len(l.find("libvirt_domain", "name", m.texts("name")...)) > 1 {
		named = named.where(func(a *Attributes) bool { return a.resource.Module == m.resource.Module })
	}
	var interfaces []guestInterface
	for _, a := range append(l.find(dataSource, "domain", m.texts("uuid")...), named...) {
		for i := range a.length("interfaces") {
			item := "interfaces." + strconv.Itoa(i)
			interfaces = append(interfaces, guestInterface{a.text(item + ".name"), a.text(item + ".hwaddr"), a.texts(item + ".addrs.*.addr")})
		}
	}
	return addresses{private: append(ipv4First(m.texts("network_interface.*.addresses")), guestAddresses(interfaces, m.texts("devices.interfaces.*.mac.address"))...)}
}
