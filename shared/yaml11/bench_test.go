package yaml11

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkLoad(b *testing.B) {
	hosts := func(count int) []byte {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "# Host %[1]d\nweb%[1]d:\n  ansible_host: 10.0.0.%[1]d\n  port: 8080\n  become: yes\n  roles:\n    - web\n    - \"{{ extra }}\"\n", i)
		}
		return []byte(text.String())
	}
	for _, count := range []int{1, 10_000} {
		data := hosts(count)
		b.Run(fmt.Sprint("hosts=", count), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := LoadOne("", data, Ansible); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
