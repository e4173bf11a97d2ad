package rpc

import (
	"errors"
	"net"
	"os"
	"time"
)

// hungUp reports whether an idle connection has anything to read, which can only be its end or the
// server's last words.
func hungUp(socket net.Conn) bool {
	// The previous call's deadline may have passed.
	if socket.SetReadDeadline(time.Now().Add(maxIdle)) != nil {
		return true
	}
	if readable, known := pollSocket(socket); known {
		return readable
	}
	if socket.SetReadDeadline(time.Now().Add(200*time.Microsecond)) != nil {
		return true
	}
	_, err := socket.Read(make([]byte, 1))
	return !errors.Is(err, os.ErrDeadlineExceeded)
}
