package client

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// AskPassword asks on the terminal itself, as standard input may hold a script.
func AskPassword() (string, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return "", errors.New("there is no terminal on which to ask for the password; put it in MYSQL_PWD and leave out -p")
	}
	defer func() { _ = tty.Close() }()
	// In raw mode Ctrl-C arrives as a key, so the terminal gets its echo back.
	state, err := term.MakeRaw(int(tty.Fd()))
	if err != nil {
		return "", fmt.Errorf("asking for the password: %w", err)
	}
	defer func() { _ = term.Restore(int(tty.Fd()), state) }()
	password, err := term.NewTerminal(tty, "").ReadPassword("Password: ")
	if errors.Is(err, io.EOF) {
		return "", errCancelled
	}
	return password, err
}
