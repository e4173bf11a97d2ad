package account

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/mysql_db"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"hsql/sqlengine/dialect/sqlerr"
)

// The engine finds an account by taking the first whose host pattern fits, both for a client and
// for a name in a statement. MySQL takes the closest for the one, and the very name for the other.

// closest returns the account of that name whose host fits a client's most narrowly, or nil.
func closest(grants *mysql_db.MySQLDb, name, host string) *mysql_db.User {
	reader := grants.Reader()
	defer reader.Close()
	users := slices.SortedFunc(slices.Values(reader.GetUsersByUsername(name)), func(a, b *mysql_db.User) int {
		return cmp.Or(cmp.Compare(narrowness(b.Host), narrowness(a.Host)), cmp.Compare(a.Host, b.Host))
	})
	for _, user := range users {
		if grants.GetUser(only{user}, name, host, false) != nil {
			return user
		}
	}
	return nil
}

func narrowness(host string) int {
	const exact = 1 << 16
	if strings.Contains(host, "%") {
		return len(strings.ReplaceAll(host, "%", ""))
	}
	return exact
}

// only is a grant table of one account.
type only struct{ user *mysql_db.User }

func (o only) GetUser(mysql_db.UserPrimaryKey) (*mysql_db.User, bool) { return nil, false }
func (o only) GetUsersByUsername(string) []*mysql_db.User             { return []*mysql_db.User{o.user} }

// keepExactNames keeps a statement from reaching u@'%' under the name u@localhost. It drops the
// unknown names that IF EXISTS allows.
func keepExactNames(statement sql.Node, grants *mysql_db.MySQLDb) (err error) {
	reader := grants.Reader()
	defer reader.Close()
	known := func(names []plan.UserName, optional bool) (found []plan.UserName) {
		for _, name := range names {
			name.Host = cmp.Or(name.Host, "%")
			if _, ok := reader.GetUser(keyOf(name)); ok {
				found = append(found, name)
			} else if !optional {
				err = sqlerr.Code(1396).New("There is no account %s", name.String("'"))
			}
		}
		return found
	}
	switch n := statement.(type) {
	case *plan.DropUser:
		n.Users = known(n.Users, n.IfExists)
	case *plan.DropRole:
		n.Roles = known(n.Roles, n.IfExists)
	case *plan.Grant:
		n.Users = known(n.Users, false)
	case *plan.Revoke:
		n.Users = known(n.Users, n.IgnoreUnknownUser)
	case *plan.GrantRole:
		n.Roles, n.TargetUsers = known(n.Roles, false), known(n.TargetUsers, false)
	case *plan.RevokeRole:
		n.Roles, n.TargetUsers = known(n.Roles, n.IfExists), known(n.TargetUsers, n.IgnoreUnknownUser)
	}
	return err
}

func keyOf(name plan.UserName) mysql_db.UserPrimaryKey {
	return mysql_db.UserPrimaryKey{User: name.Name, Host: name.Host}
}

// checkDistinct refuses an account that the engine would take for another.
func checkDistinct(user *mysql_db.User, all mysql_db.UserFetcher) error {
	switch {
	case user.User == "":
		return sqlerr.Unsupported("accounts without a name")
	case (user.Host == "127.0.0.1" || user.Host == "::1") && len(all.GetUsersByUsername(user.User)) > 1:
		return sqlerr.Code(1396).New("%s cannot be told from the other accounts of that name; use the host 'localhost', which includes %s",
			user.UserHostToString("'"), user.Host)
	}
	return nil
}
