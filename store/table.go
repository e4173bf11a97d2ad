package store

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The namespaces that HBase itself defines.
const (
	DefaultNamespace = "default"
	SystemNamespace  = "hbase"
)

// TableName names a table. Both parts are case-sensitive and never empty.
type TableName struct{ Namespace, Name string }

var (
	legalNamespace = regexp.MustCompile(`^[\pL\p{Nd}_]+$`)
	legalName      = regexp.MustCompile(`^[\pL\p{Nd}_][\pL\p{Nd}_.-]*$`)
)

// ParseTableName reads "namespace:name", or "name" for a table of the default namespace.
func ParseTableName(s string) (TableName, error) {
	namespace, name, qualified := strings.Cut(s, ":")
	if !qualified {
		namespace, name = DefaultNamespace, s
	}
	if !legalNamespace.MatchString(namespace) || !legalName.MatchString(name) {
		return TableName{}, fmt.Errorf("%q is no HBase table name: write 'table' or 'namespace:table' in letters, digits "+
			"and underscores; the table may also hold dots and hyphens after its first character", s)
	}
	return TableName{namespace, name}, nil
}

// String spells the name as HBase does, without the default namespace.
func (t TableName) String() string {
	if t.Namespace == DefaultNamespace {
		return t.Name
	}
	return t.Namespace + ":" + t.Name
}

// Descriptor is a table's definition.
type Descriptor struct {
	Name     TableName
	Families []Family // sorted by name when a store returns them
	// Coprocessors are the Java classes that the table loads.
	Coprocessors []string
	// Attributes are the table's other settings.
	Attributes map[string]string
}

// Family is a column family's definition.
type Family struct {
	Name string
	// Versions is how many versions of a cell are kept. To CreateTable, zero means one.
	Versions int
	// TTL is how long cells live, in whole seconds. Zero is for ever.
	TTL              time.Duration
	KeepDeletedCells bool
	// Compression and BloomFilter take HBase's names. To CreateTable, empty means its default.
	Compression, BloomFilter string
}

// Family returns the family of that name.
func (d Descriptor) Family(name string) (Family, bool) {
	i := slices.IndexFunc(d.Families, func(f Family) bool { return f.Name == name })
	if i < 0 {
		return Family{}, false
	}
	return d.Families[i], true
}
