// Package layers holds the module to the layering in docs/architecture.md.
package layers

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers may import themselves and those after them.
var layers = []string{"cmd", "client", "sqlengine", "interop", "catalog", "table", "pushdown", "mapping", "codec", "store", "value"}

// confined names the one tree that may import each library.
var confined = map[string]string{
	"github.com/dolthub/go-mysql-server": "hsql/sqlengine",
	"github.com/tsuna/gohbase":           "hsql/store/hbase",
	"github.com/cockroachdb/pebble":      "hsql/store/embedded",
}

func layerOf(path string) int {
	rest, ours := strings.CutPrefix(path, "hsql/")
	top, _, _ := strings.Cut(rest, "/")
	if !ours {
		return -1
	}
	return slices.Index(layers, top)
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "hsql/...").Output()
	if err != nil || !strings.Contains(string(out), "hsql/cmd/hsql ") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		importer := paths[0]
		for _, imported := range paths[1:] {
			if to := layerOf(imported); to >= 0 && to < layerOf(importer) {
				t.Errorf("%s imports %s, which is above it", importer, imported)
			}
			for library, tree := range confined {
				if strings.HasPrefix(imported, library) && !strings.HasPrefix(importer, tree) {
					t.Errorf("%s imports %s, which only %s may", importer, imported, tree)
				}
			}
		}
	}
}
