package option

import "errors"

// Split returns the errors that err joins, at any depth, so that a front can
// place each one. An error with words of its own stays whole. Nil gives none.
func Split(err error) []error {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	if plain := errors.Join(joined.Unwrap()...); plain == nil || plain.Error() != err.Error() {
		return []error{err}
	}
	var all []error
	for _, one := range joined.Unwrap() {
		all = append(all, Split(one)...)
	}
	return all
}
