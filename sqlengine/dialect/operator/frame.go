package operator

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"

	"hsql/sqlengine/dialect/aggregate"
	"hsql/sqlengine/dialect/calendar"
	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/scalar"
	"hsql/sqlengine/dialect/sqlerr"
)

// edge finds one end of row i's frame, which is not before from.
type edge func(ctx *sql.Context, p *aggregate.Partition, i, from int) (int, error)

type frame struct{ start, end edge }

func (f frame) fill(ctx *sql.Context, p *aggregate.Partition) (err error) {
	p.Frames = p.Frames[:0]
	var start, end int
	for i := range p.Rows {
		if start, err = f.start(ctx, p, i, start); err != nil {
			return err
		}
		if end, err = f.end(ctx, p, i, end); err != nil {
			return err
		}
		p.Frames = append(p.Frames, aggregate.Span{Start: start, End: max(start, end)})
	}
	return nil
}

func fixed(at func(p *aggregate.Partition, i int) int) edge {
	return func(_ *sql.Context, p *aggregate.Partition, i, _ int) (int, error) {
		return max(0, min(at(p, i), len(p.Rows))), nil
	}
}

func newFrame(ctx *sql.Context, def *sql.WindowDefinition) (f frame, err error) {
	f = frame{fixed(func(*aggregate.Partition, int) int { return 0 }), peerEdge(1)}
	spec := def.Frame
	if spec == nil {
		return f, nil
	}
	if !spec.UnboundedPreceding() {
		if f.start, err = newEdge(ctx, def, spec.StartNPreceding(), spec.StartNFollowing(), 0); err != nil {
			return f, err
		}
	}
	if spec.UnboundedFollowing() {
		f.end = fixed(func(p *aggregate.Partition, _ int) int { return len(p.Rows) })
		return f, nil
	}
	f.end, err = newEdge(ctx, def, spec.EndNPreceding(), spec.EndNFollowing(), 1)
	return f, err
}

// peerEdge is CURRENT ROW in a RANGE. Here and below, past is 0 for a frame's start and 1 for its end.
func peerEdge(past int) edge {
	return fixed(func(p *aggregate.Partition, i int) int { return [2]int{p.Peers[i].Start, p.Peers[i].End}[past] })
}

func newEdge(ctx *sql.Context, def *sql.WindowDefinition, preceding, following sql.Expression, past int) (edge, error) {
	distance, direction := cmp.Or(preceding, following), 1
	if preceding != nil {
		direction = -1
	}
	switch isRows := strings.HasPrefix(strings.ToUpper(def.Frame.String()), "ROWS"); {
	case !isRows && distance == nil:
		return peerEdge(past), nil
	case !isRows:
		return rangeEdge(ctx, def.OrderBy, distance, direction, past)
	case distance == nil:
		distance = expr.Int(0)
	}
	v, _ := expr.Constant(ctx, distance)
	n, _, ok := convert.Integer(v)
	if !ok || n < 0 {
		return nil, sqlerr.BadFrame.New("A window's frame start or end is negative, NULL or of non-integral type")
	}
	return fixed(func(_ *aggregate.Partition, i int) int { return i + direction*int(min(n, 1<<40)) + past }), nil
}

// rangeEdge is an edge at a distance in the value of the ORDER BY.
func rangeEdge(ctx *sql.Context, order sql.SortConditions, distance sql.Expression, direction, past int) (edge, error) {
	interval, isInterval := distance.(*expression.Interval)
	if len(order) != 1 || isInterval != expr.Family(ctx, order[0].Expr).IsTemporal() || expr.Family(ctx, order[0].Expr) >= convert.Chars {
		return nil, sqlerr.BadRangeOrder.New("A RANGE with a distance needs one ORDER BY expression: a number, or a time if the distance is an INTERVAL")
	}
	by, ascent := order[0].Expr, 1
	if order[0].Order == sql.Descending {
		ascent = -1
	}
	shift := scalar.Operators[map[int]string{-1: "-", 1: "+"}[direction*ascent]]
	var err error
	if isInterval {
		shift, distance = calendar.Add(interval.Unit, int64(direction*ascent)), interval.Child
	} else if expr.Family(ctx, by).IsInteger() {
		// As a decimal, the edge may lie outside the range of the integer.
		if by, err = expr.As(convert.DecimalType(20, 0)).Call(ctx, by); err != nil {
			return nil, err
		}
	}
	limit, err := shift.Call(ctx, by, distance)
	if err != nil {
		return nil, err
	}
	domain, byType, limitType, peers := compare.DomainOf(ctx, limit), by.Type(ctx), limit.Type(ctx), peerEdge(past)
	return func(ctx *sql.Context, p *aggregate.Partition, i, at int) (int, error) {
		bound, err := limit.Eval(ctx, p.Rows[i])
		if bound == nil && err == nil {
			return peers(ctx, p, i, at)
		}
		for ; at < len(p.Rows) && err == nil; at++ {
			var v any
			side := -1
			if v, err = by.Eval(ctx, p.Rows[at]); v != nil {
				side = domain.Compare(ctx, v, byType, bound, limitType)
			}
			if side*ascent >= past {
				break
			}
		}
		return at, err
	}, nil
}
