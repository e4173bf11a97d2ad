package e2e

import (
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hsql/internal/hbasetest"
)

// The expected text is what the program prints on MySQL 9.6.
const jdbcAnswers = `generated 2500
id t.id BIGINT(19) Long 2
ok t.ok BIT(1) Boolean true
n t.n INT(10) Integer -2
big t.big BIGINT UNSIGNED(20) BigInteger 18446744073709551615
f t.f FLOAT(12) Float 1.5
price t.price DECIMAL(12) BigDecimal -0.10
note t.note TEXT(16383) String it's é\😀
raw t.raw BLOB(65535) byte[] [0, -1, 39]
day t.day DATE(10) Date 2024-02-29
clock t.clock TIME(10) Time 01:02:03
at t.at DATETIME(26) LocalDateTime 1969-12-31T23:59:59.000001
k t.id BIGINT(19) Long 2
m t.n INT(10) Integer -2
low .low BIGINT(19) Long 1
one .one BIGINT(19) Long 1
in order 2500
streamed 2500
key id of 11
`

func TestConnectorJ(t *testing.T) {
	t.Parallel()
	driver := hbasetest.ConnectorJ(t)
	url := "jdbc:mysql://" + embeddedSite(t).gateway(t).address + "/hsql?user=root&password=" + rootPassword
	modes := []string{"rewriteBatchedStatements=true", "useServerPrepStmts=true", "useCursorFetch=true"}
	args := append([]string{"-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-cp", driver, "../testdata/java/Jdbc.java", url}, modes...)
	var want string
	for _, mode := range modes {
		want += mode + "\n" + jdbcAnswers
	}
	if got := output(t, exec.Command("java", args...), ""); got != want {
		t.Errorf("(-MySQL +hsql):\n%s", cmp.Diff(want, got))
	}
}
