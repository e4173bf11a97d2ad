package wire

import (
	"github.com/tsuna/gohbase/pb"

	"hsql/store"
)

// LiveServersRequest asks the master for its servers' last reports, and nothing else.
func LiveServersRequest() *pb.GetClusterStatusRequest {
	const options, liveServers = 1, 2
	request := &pb.GetClusterStatusRequest{}
	laterFields{}.number(options, liveServers).setIn(request)
	return request
}

// CheckRead has the AccessController of a region, which holds row, fail unless the caller may read
// all of its table.
func CheckRead(table store.TableName, region *pb.RegionSpecifier, row []byte) *pb.CoprocessorServiceRequest {
	const (
		namespace, qualifier             = 1, 2
		tableName, action, read          = 1, 4, 0
		kind, tablePermission, tableKind = 1, 4, 3
		permission                       = 1
	)
	name := laterFields{}.bytes(namespace, []byte(table.Namespace)).bytes(qualifier, []byte(table.Name))
	right := laterFields{}.number(kind, tableKind).bytes(tablePermission, laterFields{}.bytes(tableName, name).number(action, read))
	return &pb.CoprocessorServiceRequest{Region: region, Call: &pb.CoprocessorServiceCall{
		Row: present(row), ServiceName: new("AccessControlService"), MethodName: new("CheckPermissions"),
		Request: laterFields{}.bytes(permission, right),
	}}
}
