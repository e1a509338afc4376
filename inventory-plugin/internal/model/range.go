package model

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

const (
	maxRangeSize  = 100_000
	maxNameLength = 1024
	letters       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var errTooMany = fmt.Errorf("it stands for more than %d hosts", maxRangeSize)

// ExpandRanges returns the names that text such as "web[01:10]:2222" stands for, and its port.
func ExpandRanges(text string) (names []string, port value.Int, err error) {
	if len(text) > maxNameLength {
		return nil, "", fmt.Errorf("a host name is longer than %d bytes", maxNameLength)
	}
	if !strings.ContainsAny(text, "[:") {
		return []string{text}, "", nil
	}
	address, port, _ := SplitAddress(text)
	names, err = expandRanges(address)
	if err != nil {
		return nil, "", fmt.Errorf("bad range in host %q: %w", text, err)
	}
	return names, port, nil
}

func expandRanges(address string) ([]string, error) {
	head, rest, found := strings.Cut(address, "[")
	if !found {
		return []string{address}, nil
	}
	bounds, tail, closed := strings.Cut(rest, "]")
	if !closed || strings.Contains(head, "]") {
		return nil, errors.New("its brackets do not pair up")
	}
	items, err := sequence(strings.Split(bounds, ":"))
	if err != nil {
		return nil, err
	}
	tails, err := expandRanges(tail)
	if err != nil {
		return nil, err
	}
	if int64(len(items))*int64(len(tails)) > maxRangeSize {
		return nil, errTooMany
	}
	names := make([]string, 0, len(items)*len(tails))
	for _, item := range items {
		for _, tail := range tails {
			names = append(names, head+item+tail)
		}
	}
	return names, nil
}

func sequence(bounds []string) ([]string, error) {
	if len(bounds) < 2 || len(bounds) > 3 || bounds[1] == "" {
		return nil, errors.New("expected [first:last] or [first:last:step]; an IPv6 address takes brackets only before a port")
	}
	first, last, step := bounds[0], bounds[1], int64(1)
	if len(bounds) == 3 {
		var err error
		step, err = parseBound(bounds[2])
		if err != nil || step == 0 {
			return nil, errors.New("the step must be a number other than 0")
		}
	}
	if from, to := strings.Index(letters, first), strings.Index(letters, last); len(first) == 1 && len(last) == 1 && from >= 0 && to >= 0 {
		if from > to || step < 0 {
			return nil, errors.New("letters must run forwards, from a to z and then from A to Z")
		}
		return countFrom(int64(from), int64(to), step, func(i int64) string { return letters[i : i+1] })
	}
	return numberSequence(first, last, step)
}

func numberSequence(first, last string, step int64) ([]string, error) {
	width := 0
	if first == "" {
		first = "0"
	}
	if len(first) > 1 && first[0] == '0' {
		width = len(first)
		if len(last) != width {
			return nil, errors.New("with a leading zero, both ends must have as many digits")
		}
	}
	from, errFrom := parseBound(first)
	to, errTo := parseBound(last)
	switch err := errors.Join(errFrom, errTo); {
	case errors.Is(err, strconv.ErrRange):
		return nil, errTooMany
	case err != nil:
		return nil, errors.New("expected two numbers or two letters")
	}
	return countFrom(from, to, step, func(i int64) string { return fmt.Sprintf("%0*d", width, i) })
}

// parseBound parses a bound small enough that the sum of two cannot overflow.
func parseBound(text string) (int64, error) {
	return strconv.ParseInt(strings.TrimSpace(text), 10, 62)
}

// countFrom formats the numbers of Python's range(from, to+1, step).
func countFrom(from, to, step int64, format func(int64) string) ([]string, error) {
	if (to-from)/step >= maxRangeSize {
		return nil, errTooMany
	}
	var items []string
	for i := from; step > 0 && i <= to || step < 0 && i > to+1; i += step {
		items = append(items, format(i))
	}
	return items, nil
}
