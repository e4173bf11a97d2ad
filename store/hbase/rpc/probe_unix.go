//go:build unix

package rpc

import (
	"errors"
	"net"
	"syscall"
)

// pollSocket tries a read without waiting, which net.Conn has no way to ask for.
func pollSocket(socket net.Conn) (readable, known bool) {
	plain, ok := socket.(syscall.Conn)
	if !ok {
		return false, false
	}
	raw, err := plain.SyscallConn()
	if err != nil {
		return false, false
	}
	err = raw.Read(func(fd uintptr) bool {
		var one [1]byte
		_, err := syscall.Read(int(fd), one[:])
		readable = !errors.Is(err, syscall.EAGAIN)
		return true
	})
	return readable, err == nil
}
