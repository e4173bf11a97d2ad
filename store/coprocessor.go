package store

import (
	"slices"
	"strings"
)

// harmless are the coprocessors known to leave the answer of a plain scan alone. They either do not
// observe scans, or act only on those that carry attributes of theirs. AccessController hides cells,
// but none from a user who may read the whole table, which Stamps checks.
var harmless = []string{
	// HBase's own
	"AccessController", "AggregateImplementation", "BackupObserver", "BulkDeleteEndpoint", "ConstraintProcessor",
	"Export", "JMXListener", "MetaTableMetrics", "MultiRowMutationEndpoint", "RefreshHFilesEndpoint",
	"ReplicationObserver", "SecureBulkLoadEndpoint", "TokenProvider",
	// Apache Phoenix's
	"GroupedAggregateRegionObserver", "IndexRegionObserver", "Indexer", "PhoenixRegionServerEndpoint",
	"PhoenixTTLRegionObserver", "ScanRegionObserver", "ServerCachingEndpointImpl", "UngroupedAggregateRegionObserver",
}

// LeavesReadsAlone reports whether a coprocessor is known not to change what a scan returns.
func LeavesReadsAlone(class string) bool { return slices.Contains(harmless, SimpleName(class)) }

// SimpleName returns a Java class's name without its package, which is all that servers report.
func SimpleName(class string) string { return class[strings.LastIndexAny(class, ".$")+1:] }
