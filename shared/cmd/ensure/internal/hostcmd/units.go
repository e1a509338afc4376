package hostcmd

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// An age is a flag for a positive duration, which may be given in days.
type age time.Duration

const day = 24 * time.Hour

func (*age) Type() string { return "age" }

func (a *age) String() string {
	switch d := time.Duration(*a); {
	case d == 0:
		return ""
	case d%day == 0:
		return fmt.Sprintf("%dd", d/day)
	default:
		return d.String()
	}
}

func (a *age) Set(text string) error {
	d, _ := time.ParseDuration(text)
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		d = time.Duration(days) * day
	}
	if d <= 0 {
		return errors.New("expected a time with a unit, such as 30d or 12h")
	}
	*a = age(d)
	return nil
}

// A size is a flag for a positive number of bytes.
type size int64

var sizeUnits = []string{"KB", "MB", "GB"}

func (*size) Type() string { return "size" }

func (s *size) String() string {
	if *s == 0 {
		return ""
	}
	unit, count := 0, float64(*s)/1024
	for ; count >= 1024 && unit+1 < len(sizeUnits); unit++ {
		count /= 1024
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", count), ".0") + sizeUnits[unit]
}

func (s *size) Set(text string) error {
	for i, unit := range sizeUnits {
		digits, hasUnit := strings.CutSuffix(strings.ToUpper(text), unit)
		if count, _ := strconv.ParseUint(digits, 10, 32); hasUnit && count > 0 {
			*s = size(count << (10 * (i + 1)))
			return nil
		}
	}
	return errors.New("expected a whole number of KB, MB or GB, such as 64MB")
}
