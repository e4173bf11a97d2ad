//go:build !unix

package rpc

import "net"

func pollSocket(net.Conn) (readable, known bool) { return false, false }
