package hbase

import (
	"testing"

	"hsql/store/storetest"
)

func TestConformance(t *testing.T) { storetest.Run(t, open(t, Config{})) }
