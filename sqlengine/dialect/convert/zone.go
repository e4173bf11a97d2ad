package convert

import (
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // named zones must work on a host without zone files

	"github.com/dolthub/go-mysql-server/sql"
)

var namedZones sync.Map

// ParseZone reads a value of time_zone: an offset such as +05:30, a name, or SYSTEM, which is UTC.
func ParseZone(name string) (*time.Location, bool) {
	if strings.EqualFold(name, "SYSTEM") || strings.EqualFold(name, "UTC") {
		return time.UTC, true
	}
	if zone, ok := parseOffset(name); ok {
		return zone, true
	}
	if zone, ok := namedZones.Load(name); ok {
		return zone.(*time.Location), true
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || name == "localtime" {
		return nil, false
	}
	namedZones.Store(name, zone)
	return zone, true
}

func parseOffset(s string) (*time.Location, bool) {
	if s == "" || s[0] != '+' && s[0] != '-' {
		return nil, false
	}
	h, m, _ := strings.Cut(s[1:], ":")
	hours, hoursErr := strconv.ParseUint(h, 10, 8)
	minutes, minutesErr := strconv.ParseUint(m, 10, 8)
	offset := int(hours*60 + minutes)
	if s[0] == '-' {
		offset = -offset
	}
	switch {
	case hoursErr != nil || minutesErr != nil || minutes > 59 || offset <= -14*60 || offset > 14*60:
		return nil, false
	case offset == 0:
		return time.UTC, true
	}
	return time.FixedZone(s, offset*60), true
}

// Zone returns the connection's time zone: time.UTC itself by default, and for a nil context.
func Zone(ctx *sql.Context) *time.Location {
	if ctx == nil || ctx.Session == nil {
		return time.UTC
	}
	setting, _ := ctx.GetSessionVariable(ctx, "time_zone")
	name, _ := setting.(string)
	if zone, ok := ParseZone(name); ok {
		return zone
	}
	return time.UTC
}

// WallClock returns what t's clock reads, labelled UTC as all times in a plan are.
func WallClock(t time.Time) time.Time {
	if t.Location() == time.UTC {
		return t
	}
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// Local returns the wall clock of a zone at the instant t.
func Local(t time.Time, zone *time.Location) time.Time { return WallClock(t.In(zone)) }

// Universal is the inverse of Local. As in MySQL, a time that the clocks repeat is its first
// occurrence, and one that they skip is the moment of the change.
func Universal(wall time.Time, zone *time.Location) time.Time {
	for probe := wall.Add(-24 * time.Hour).In(zone); ; {
		_, offset := probe.Zone()
		start, end := probe.ZoneBounds()
		t := wall.Add(-time.Duration(offset) * time.Second)
		switch {
		case !start.IsZero() && t.Before(start):
			return start.UTC()
		case end.IsZero() || t.Before(end) || !end.After(probe):
			return t
		}
		probe = end
	}
}
