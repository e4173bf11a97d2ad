package enginetest

import (
	"errors"
	"regexp"

	"github.com/go-sql-driver/mysql"
)

const notSupported = 1235

// skips are tried only on a query that has not passed.
var skips = []struct{ query, reason string }{
	{`^show |information_schema|@@|user\b|version\(|connection_id|is_used_lock`, "it describes the server or the connection"},
	{`^(explain|describe) `, "hsql has plans of its own"},
	{`second\('.*Z'\)|12:34:56-123456`, "MySQL misreads or rejects a time with a tail, and hsql reads it as the suite does"},
	{`extract\(week from (0|false)\)`, "MySQL gives a zero date the week 613566757, and hsql NULL"},
	{`values row\(1\), row\(1.00\), row\('2'\)`, "hsql takes VALUES for a UNION, whose first two rows make a decimal"},

	// docs/sql.md lists these.
	{`where \(select \d, \d from dual|^select \(select \d, \d from dual`, "hsql refuses a subquery that stands for a row on the left"},
	{`having avg\(z\)`, "hsql refuses an alias inside an aggregate in HAVING"},
	{`\b(ln|log\d*|tan|cot)\(`, "Go's and C's mathematics differ in the last digit"},
	{`pi\(\)`, "hsql shows all digits of PI"},
}

// excuse returns why a query that has not passed is skipped, or "" if it fails.
func excuse(query string, err error) string {
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok && refusal.Number == notSupported {
		return refusal.Message
	}
	for _, skip := range skips {
		if regexp.MustCompile(`(?is)` + skip.query).MatchString(query) {
			return skip.reason
		}
	}
	return ""
}
