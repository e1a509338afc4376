package yaml11

import (
	"errors"
	"strconv"
	"time"
)

// A timestamp remembers which of its parts were written.
type timestamp struct {
	time.Time
	hasClock, hasZone bool
}

// iso writes the timestamp as Python's isoformat does.
func (t timestamp) iso() string {
	layout := time.DateOnly
	if t.hasClock {
		layout += "T15:04:05"
	}
	if t.Nanosecond() != 0 {
		layout += ".000000"
	}
	if t.hasZone {
		layout += "-07:00"
	}
	return t.Format(layout)
}

var timestampPattern = whole(`(\d{4})-(\d\d?)-(\d\d?)` +
	`(?:(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?` +
	`(?:[ \t]*(Z|([-+])(\d\d?)(?::(\d\d))?))?)?`)

var terraformLayouts = []string{
	"2006-1-2T15:4:5.999999999Z07:00",
	"2006-1-2t15:4:5.999999999Z07:00",
	"2006-1-2 15:4:5.999999999",
	"2006-1-2",
}

func resolveTimestamp(text string, d Dialect) (Scalar, error) {
	if len(text) < len("2001-1-2") || text[4] != '-' || !allDigits(text[:4]) {
		return Scalar{}, nil
	}
	switch d {
	case Spec, Ansible:
		// A date without a time needs two digits for its month and day.
		if len(text) >= len(time.DateOnly) {
			return readTimestamp(text)
		}
	case Terraform:
		for _, layout := range terraformLayouts {
			if t, err := time.Parse(layout, text); err == nil {
				return Scalar{Kind: String, Rule: RuleTimestamp, value: t.Format(time.RFC3339)}, nil
			}
		}
	}
	return Scalar{}, nil
}

// readTimestamp keeps microseconds and drops finer digits, as PyYAML does.
func readTimestamp(text string) (Scalar, error) {
	m := timestampPattern().FindStringSubmatch(text)
	if m == nil {
		return Scalar{}, nil
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // an absent part is zero
		return n
	}
	year, month, day := number(m[1]), time.Month(number(m[2])), number(m[3])
	hour, minute, second := number(m[4]), number(m[5]), number(m[6])
	microsecond := number((m[7] + "000000")[:6])
	offset := time.Duration(number(m[10]))*time.Hour + time.Duration(number(m[11]))*time.Minute
	if m[9] == "-" {
		offset = -offset
	}
	zone := time.UTC
	if offset != 0 {
		zone = time.FixedZone("", int(offset.Seconds()))
	}

	t := time.Date(year, month, day, hour, minute, second, microsecond*1000, zone)
	exists := year > 0 && t.Month() == month && t.Day() == day && hour < 24 && minute < 60 && second < 60
	if !exists || offset.Abs() >= 24*time.Hour {
		return Scalar{Rule: RuleTimestamp}, errors.New("it has the form of a date, but there is no such date or time")
	}
	return Scalar{Kind: Timestamp, Rule: RuleTimestamp, value: timestamp{t, m[4] != "", m[8] != ""}}, nil
}
