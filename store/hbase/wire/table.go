package wire

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tsuna/gohbase/pb"

	"hsql/store"
)

// The attributes of a family.
const (
	versionsKey    = "VERSIONS"
	ttlKey         = "TTL"
	keepDeletedKey = "KEEP_DELETED_CELLS"
	compressionKey = "COMPRESSION"
	bloomFilterKey = "BLOOMFILTER"

	ttlForever = math.MaxInt32
)

// A coprocessor is a table attribute such as coprocessor$1 = "jar|class|priority|arguments".
var coprocessorKey = regexp.MustCompile(`(?i)^\s*coprocessor\$\d+\s*$`)

// TableName encodes a table's name.
func TableName(name store.TableName) *pb.TableName {
	return &pb.TableName{Namespace: []byte(name.Namespace), Qualifier: []byte(name.Name)}
}

// ParseTableName is the inverse of TableName.
func ParseTableName(name *pb.TableName) store.TableName {
	return store.TableName{Namespace: string(name.GetNamespace()), Name: string(name.GetQualifier())}
}

// Schema encodes a table's definition.
func Schema(table store.Descriptor) *pb.TableSchema {
	pair := func(key, value string) *pb.BytesBytesPair {
		return &pb.BytesBytesPair{First: []byte(key), Second: []byte(value)}
	}
	schema := &pb.TableSchema{TableName: TableName(table.Name)}
	for key, value := range table.Attributes {
		schema.Attributes = append(schema.Attributes, pair(key, value))
	}
	for i, class := range table.Coprocessors {
		schema.Attributes = append(schema.Attributes, pair("coprocessor$"+strconv.Itoa(i+1), "|"+class+"||"))
	}
	for _, f := range table.Families {
		ttl := int64(ttlForever)
		if f.TTL > 0 {
			ttl = min(max(int64(f.TTL/time.Second), 1), ttlForever)
		}
		schema.ColumnFamilies = append(schema.ColumnFamilies, &pb.ColumnFamilySchema{
			Name: []byte(f.Name),
			Attributes: []*pb.BytesBytesPair{
				pair(versionsKey, strconv.Itoa(max(f.Versions, 1))),
				pair(ttlKey, strconv.FormatInt(ttl, 10)),
				pair(keepDeletedKey, strings.ToUpper(strconv.FormatBool(f.KeepDeletedCells))),
				pair(compressionKey, strings.ToUpper(cmp.Or(f.Compression, "NONE"))),
				pair(bloomFilterKey, strings.ToUpper(cmp.Or(f.BloomFilter, "ROW"))),
			},
		})
	}
	return schema
}

// ParseSchema is the inverse of Schema.
func ParseSchema(schema *pb.TableSchema) (store.Descriptor, error) {
	table := store.Descriptor{Name: ParseTableName(schema.TableName), Attributes: map[string]string{}}
	for _, attribute := range schema.Attributes {
		key, value := string(attribute.First), string(attribute.Second)
		if !coprocessorKey.MatchString(key) {
			table.Attributes[key] = value
			continue
		}
		if parts := strings.Split(value, "|"); len(parts) > 1 {
			value = parts[1]
		}
		table.Coprocessors = append(table.Coprocessors, strings.TrimSpace(value))
	}
	for _, encoded := range schema.ColumnFamilies {
		family, err := parseFamily(encoded)
		if err != nil {
			return store.Descriptor{}, err
		}
		table.Families = append(table.Families, family)
	}
	slices.SortFunc(table.Families, func(a, b store.Family) int { return cmp.Compare(a.Name, b.Name) })
	return table, nil
}

func parseFamily(schema *pb.ColumnFamilySchema) (store.Family, error) {
	family := store.Family{Name: string(schema.Name), Versions: 1, Compression: "NONE", BloomFilter: "ROW"}
	for _, attribute := range schema.Attributes {
		var err error
		switch value := strings.ToUpper(string(attribute.Second)); string(attribute.First) {
		case versionsKey:
			family.Versions, err = strconv.Atoi(value)
		case ttlKey:
			var seconds int
			if seconds, err = strconv.Atoi(value); seconds > 0 && seconds != ttlForever {
				family.TTL = time.Duration(seconds) * time.Second
			}
		case keepDeletedKey:
			family.KeepDeletedCells = value == "TRUE" || value == "TTL"
		case compressionKey:
			family.Compression = value
		case bloomFilterKey:
			family.BloomFilter = value
		}
		if err != nil {
			return store.Family{}, ErrMalformed
		}
	}
	return family, nil
}
