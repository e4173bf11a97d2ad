package scalar

// OnWords returns +, - or * for int64s, where it fails on overflow, and for doubles. Both are nil for
// any other name.
func OnWords(name string) (small func(a, b int64) (int64, bool), real func(a, b float64) float64) {
	for _, op := range []*arithmetic{&plus, &minus, &times} {
		if op.name == name {
			return op.small, op.real
		}
	}
	return nil, nil
}
