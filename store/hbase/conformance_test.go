package hbase_test

import (
	"testing"

	"hsql/internal/hbasetest"
	"hsql/store/embedded"
	"hsql/store/hbase"
	"hsql/store/storetest"
)

func open(t testing.TB, config hbase.Config) *hbase.Store {
	t.Helper()
	if config.Quorum == nil {
		config.Quorum = hbasetest.Cluster(t).Quorum
	}
	s, err := hbase.Open(config)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestConformance(t *testing.T) { storetest.Run(t, open(t, hbase.Config{})) }

func TestAgreesWithEmbedded(t *testing.T) {
	s := open(t, hbase.Config{})
	local, err := embedded.OpenMemory()
	must(t, err)
	t.Cleanup(func() { must(t, local.Close()) })
	storetest.Compare(t, s, local)
}
