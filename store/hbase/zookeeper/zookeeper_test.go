package zookeeper

import "testing"

func TestParseServer(t *testing.T) {
	const znode = "\xff\x00\x00\x00\x06master" + "PBUF" + "\x0a\x0a\x0a\x03rs1\x10\x94\x7d\x18\x01"
	if address, ok := parseServer([]byte(znode)); !ok || address != "rs1:16020" {
		t.Errorf("got %q, %t", address, ok)
	}
	for end := range len(znode) {
		if address, ok := parseServer([]byte(znode[:end])); ok {
			t.Errorf("the first %d bytes gave %q", end, address)
		}
	}
}
