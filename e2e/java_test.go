package e2e

import (
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hsql/internal/hbasetest"
)

// The main job from end to end: a table that HBase's Java client keeps, the hsql binary, and the mariadb client.
func TestJavaTableThroughMariaDB(t *testing.T) {
	t.Parallel()
	cluster := hbasetest.Cluster(t)
	hbasetest.Need(t, "mariadb")
	const program = "../testdata/java/Ledger.java"
	namespace := uniqueName()
	table := namespace + ":ledger"
	cluster.Java(t, program, "create", table)

	g := serve(t, "--hbase-site", cluster.SiteFile, "--catalog", namespace+":catalog", "HSQL_ROOT_PASSWORD="+rootPassword)
	host, port, _ := net.SplitHostPort(g.address)
	mariadb := func(script string) string {
		return output(t, exec.Command("mariadb", "--no-defaults", "--default-character-set=utf8mb4", "--batch", "--skip-column-names",
			"-h", host, "-P", port, "-u", "root", "-p"+rootPassword, "hsql"), script)
	}
	mariadb(`CREATE MAPPING ledger ON '` + table + `' (
		id     BIGINT        KEY,
		amount DECIMAL(12,2) FROM 'd:amount',
		at     DATETIME(3)   FROM 'd:at',
		credit BOOLEAN       FROM 'd:credit',
		qty    INT           FROM 'd:qty',
		rate   DOUBLE        FROM 'd:rate',
		note   VARCHAR(20)   FROM 'd:note');`)

	const query = "SELECT * FROM ledger WHERE id BETWEEN -5 AND 5 ORDER BY id;"
	got := mariadb(query + "SHOW SESSION STATUS LIKE 'Hsql_rows_fetched';")
	want := `-5	-6.25	2024-02-29 12:34:51.789	0	5	-1.25	n°-5
-4	-5.00	2024-02-29 12:34:52.789	0	4	-1	n°-4
-3	-3.75	2024-02-29 12:34:53.789	0	3	-0.75	NULL
-2	-2.50	2024-02-29 12:34:54.789	0	2	-0.5	n°-2
-1	-1.25	2024-02-29 12:34:55.789	0	1	-0.25	n°-1
0	0.00	2024-02-29 12:34:56.789	0	0	0	NULL
1	1.25	2024-02-29 12:34:57.789	1	-1	0.25	n°1
2	2.50	2024-02-29 12:34:58.789	1	-2	0.5	n°2
3	3.75	2024-02-29 12:34:59.789	1	-3	0.75	NULL
4	5.00	2024-02-29 12:35:00.789	1	-4	1	n°4
5	6.25	2024-02-29 12:35:01.789	1	-5	1.25	n°5
Hsql_rows_fetched	11
`
	if got != want {
		t.Errorf("%s (-want +got):\n%s", query, cmp.Diff(want, got))
	}
	plan := mariadb("EXPLAIN " + query)
	wantPhrases(t, plan, "2 key ranges")
	if strings.Contains(plan, "FULL SCAN") || strings.Contains(plan, "Sort") {
		t.Errorf("the plan scans everything or sorts:\n%s", plan)
	}

	mariadb(`DELETE FROM ledger WHERE id NOT BETWEEN -1 AND 1;
		INSERT INTO ledger VALUES (-300, -375, '2024-02-29 12:29:56.789', FALSE, 300, -75, NULL);
		REPLACE INTO ledger VALUES (200, 250, '2024-02-29 12:38:16.789', TRUE, -200, 50, 'n°200');
		DELETE FROM ledger WHERE id = 0;`)
	if got := cluster.Java(t, program, "check", table, "-300,-1,1,200"); got != "23 cells match\n" {
		t.Errorf("the Java client finds:\n%s", got)
	}
}
