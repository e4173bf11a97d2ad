package hbase

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"hsql/internal/hbasetest"
	"hsql/store"
)

func TestExchangeWithJava(t *testing.T) {
	t.Parallel()
	f := fixture{open(t, Config{}), store.TableName{Namespace: "hbasetest", Name: "java" + rand.Text()[:10]}}
	must(t, f.CreateTable(t.Context(), store.Descriptor{
		Name: f.table,
		Families: []store.Family{
			{Name: "d"},
			{Name: "e", Versions: 4, TTL: time.Hour, KeepDeletedCells: true, Compression: "gz", BloomFilter: "ROWCOL"},
		},
		Attributes: map[string]string{"purpose": "exchange"},
	}, keys("m")))
	defer func() { must(t, f.DeleteTable(t.Context(), f.table)) }()
	f.write(t, increment("n"), store.Mutation{Key: []byte("\x00k\xff"), Edits: []store.Edit{
		{Kind: store.Put, Column: store.Column{Family: "d", Qualifier: "\x80"}, Value: []byte("\x01v"), Timestamp: 5},
		{Kind: store.DeleteVersion, Column: store.Column{Family: "d", Qualifier: "v"}, Timestamp: 5},
		{Kind: store.DeleteColumn, Column: store.Column{Family: "e", Qualifier: "c"}, Timestamp: store.Now},
		{Kind: store.DeleteFamily, Column: store.Column{Family: "e"}, Timestamp: store.Now},
	}})

	printed := hbasetest.Cluster(t).Java(t, "testdata/Exchange.java", f.table.String())
	wantCells(t, strings.Split(strings.TrimSpace(printed), "\n"), []string{
		"d 1 2147483647 FALSE NONE ROW",
		"e 4 3600 TRUE GZ ROWCOL",
		"exchange",
		`\x00k\xFF d:v Delete `,
		`\x00k\xFF d:\x80 Put \x01v`,
		`\x00k\xFF e: DeleteFamily `,
		`\x00k\xFF e:c DeleteColumn `,
		`n d:a Put \x00\x00\x00\x00\x00\x00\x00\x01`,
	})
	wantCells(t, f.scan(t, store.Scan{Span: store.Span{Start: []byte("m")}, BatchRows: 1}, nil), append(counter("n", 42),
		strings.Repeat("\xff", 8)+" d:\x00\xff=é",
		strings.Repeat("\xff", 32_567)+" d:=",
	))
}
