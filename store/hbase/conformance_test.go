package hbase

import (
	"testing"

	"hsql/store/embedded"
	"hsql/store/storetest"
)

func TestConformance(t *testing.T) { storetest.Run(t, open(t, Config{})) }

func TestAgreesWithEmbedded(t *testing.T) {
	s := open(t, Config{})
	local, err := embedded.OpenMemory()
	must(t, err)
	t.Cleanup(func() { must(t, local.Close()) })
	storetest.Compare(t, s, local)
}
