package e2e

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"hsql/internal/sqlscript"
	"hsql/sqlengine"
)

const scriptFolder = "../testdata/sql"

// cacheEagerly lets tables of a few rows use the cache.
func cacheEagerly(config *sqlengine.Config) { config.Cache.MinRows = 1 }

// TestScripts runs every script on both stores, in each way that must not change an answer.
func TestScripts(t *testing.T) {
	ways := []struct {
		name string
		site func(testing.TB) *site
		open func(*client)
	}{
		{"embedded/text", embeddedSite, func(*client) {}},
		{"embedded/prepared", embeddedSite, func(c *client) { c.preparing() }},
		{"embedded/plain", embeddedSite, func(c *client) { c.exec("SET hsql_pushdown = OFF") }},
		{"hbase/text", hbaseSite, func(*client) {}},
		{"hbase/prepared", hbaseSite, func(c *client) { c.preparing() }},
	}
	folder := os.DirFS(scriptFolder)
	for _, name := range append(must(fs.Glob(folder, "*.txt")), must(fs.Glob(folder, "*/*.txt"))...) {
		script := must(sqlscript.Read(path.Join(scriptFolder, name)))
		for _, way := range ways {
			t.Run(way.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				c := way.site(t).gateway(t, cacheEagerly).root(t)
				way.open(c)
				for _, failure := range script.Check(func(statement string) ([]string, error) { return c.runner(c.fill(statement)) }) {
					t.Error(failure)
				}
			})
		}
	}
}
