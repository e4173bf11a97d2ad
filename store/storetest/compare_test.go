package storetest_test

import (
	"testing"

	"hsql/internal/hbasetest"
	"hsql/store"
	"hsql/store/embedded"
	"hsql/store/hbase"
	"hsql/store/storetest"
)

func TestEmbeddedAnswersLikeHBase(t *testing.T) {
	cluster, err := hbase.Open(hbase.Config{Quorum: hbasetest.Cluster(t).Quorum})
	if err != nil {
		t.Fatal(err)
	}
	closeAtEnd(t, cluster)
	imitation, err := embedded.OpenMemory()
	if err != nil {
		t.Fatal(err)
	}
	closeAtEnd(t, imitation)
	storetest.Compare(t, cluster, imitation)
}

func closeAtEnd(t *testing.T, s store.Store) {
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
}
