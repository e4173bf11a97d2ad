package aggregate

import (
	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"

	"hsql/sqlengine/dialect/scalar"
)

// Tally stands for Count values, none of them NULL, that were folded outside a buffer.
type Tally struct {
	Count int64
	// Units is an exact sum, in units of the argument's last digit, and Real a sum of doubles.
	Units int64
	Real  float64
	// Best is the least value for MIN, and the greatest for MAX.
	Best any
}

// Partial is a buffer whose rows may be shared out: those of COUNT, SUM, AVG, MIN and MAX.
type Partial interface {
	sql.AggregationBuffer
	// Add takes a tally of at least one value.
	Add(ctx *sql.Context, t Tally)
	// Merge takes the rows of another buffer of the same call.
	Merge(ctx *sql.Context, other Partial)
}

// NewPartial returns a buffer that leaves DISTINCT to its caller, or nil if c has to see all rows in turn.
func (c *Call) NewPartial() Partial {
	if c.newBuffer == nil || c.Name == RollupLevel {
		return nil
	}
	partial, _ := c.newBuffer().(Partial)
	return partial
}

func (c *counter) Add(_ *sql.Context, t Tally)         { c.n += t.Count }
func (c *counter) Merge(_ *sql.Context, other Partial) { c.n += other.(*counter).n }

func (s *exactSum) Add(_ *sql.Context, t Tally) {
	s.count += t.Count
	if sum, ok := scalar.AddSmall(s.units, t.Units); ok {
		s.units = sum
	} else {
		s.addToRest(apd.New(t.Units, -s.scale))
	}
}

func (s *exactSum) Merge(ctx *sql.Context, other Partial) {
	o := other.(*exactSum)
	s.Add(ctx, Tally{Count: o.count, Units: o.units})
	s.addToRest(&o.rest)
}

func (s *exactSum) addToRest(d *apd.Decimal) {
	_, _ = apd.BaseContext.Add(&s.rest, &s.rest, d) // it has no precision to exceed
}

func (s *realSum) Add(_ *sql.Context, t Tally) {
	s.count, s.sum = s.count+float64(t.Count), s.sum+t.Real
}

func (s *realSum) Merge(_ *sql.Context, other Partial) {
	o := other.(*realSum)
	s.count, s.sum = s.count+o.count, s.sum+o.sum
}

func (b *best) Add(ctx *sql.Context, t Tally) {
	if b.value == nil || t.Best != nil && b.domain.Compare(ctx, t.Best, b.typ, b.value, b.typ) == b.direction {
		b.value = t.Best
	}
}

func (b *best) Merge(ctx *sql.Context, other Partial) { b.Add(ctx, Tally{Best: other.(*best).value}) }
