package store

// CheckWritable returns ErrReadOnly if s is a ReadOnly view, for work that must not begin elsewhere
// and then fail here.
func CheckWritable(s Store) error {
	if _, ok := s.(readOnly); ok {
		return ErrReadOnly
	}
	return nil
}
