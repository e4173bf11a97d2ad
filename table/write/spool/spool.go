// Package spool parks rows in a temporary file, so that a statement of any size can finish reading
// a table before it starts to write it.
package spool

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
)

// Drain calls next until it returns io.EOF. It then returns a function that yields the same items
// again, and the file to close after that.
func Drain[T any](next func() (T, error)) (again func() (T, error), file io.Closer, err error) {
	f, err := os.CreateTemp("", "hsql-spool-")
	if err != nil {
		return nil, nil, failed(err)
	}
	// Without a name, the file goes away even if the process is killed.
	if err = os.Remove(f.Name()); err == nil {
		err = fill(f, next)
	}
	if err != nil {
		return nil, nil, errors.Join(err, f.Close())
	}
	decoder := gob.NewDecoder(bufio.NewReader(f))
	return func() (item T, err error) {
		if err = decoder.Decode(&item); !errors.Is(err, io.EOF) {
			err = failed(err)
		}
		return item, err
	}, f, nil
}

func fill[T any](f *os.File, next func() (T, error)) error {
	w := bufio.NewWriter(f)
	encoder := gob.NewEncoder(w)
	for {
		item, err := next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if err := encoder.Encode(item); err != nil {
			return failed(err)
		}
	}
	if err := w.Flush(); err != nil {
		return failed(err)
	}
	_, err := f.Seek(0, io.SeekStart)
	return failed(err)
}

func failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep the statement's rows in a temporary file (see TMPDIR): %w", err)
}
