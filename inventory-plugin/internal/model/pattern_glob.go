package model

import "slices"

// matchGlob matches as Python's fnmatch does. Unlike in path.Match, no character is a separator or an
// escape, ! negates a class, and a bracket that is never closed stands for itself.
func matchGlob(glob, name []rune) bool {
	g, n := 0, 0
	star, resume := -1, 0
	for n < len(name) {
		if g < len(glob) && glob[g] == '*' {
			star, resume = g, n
			g++
		} else if size := matchOne(glob[g:], name[n]); size > 0 {
			g, n = g+size, n+1
		} else if star >= 0 {
			resume++
			g, n = star+1, resume
		} else {
			return false
		}
	}
	return !slices.ContainsFunc(glob[g:], func(r rune) bool { return r != '*' })
}

// matchOne returns how much of the start of glob matches r, or 0.
func matchOne(glob []rune, r rune) int {
	if len(glob) == 0 {
		return 0
	}
	if glob[0] == '[' && len(glob) > 2 {
		start := 1
		if glob[1] == '!' {
			start = 2
		}
		// The first member of a class may be a bracket.
		if i := slices.Index(glob[start+1:], ']'); i >= 0 {
			end := start + 1 + i
			if inClass(glob[start:end], r) == (start == 1) {
				return end + 1
			}
			return 0
		}
	}
	if glob[0] == '?' || glob[0] == r {
		return 1
	}
	return 0
}

func inClass(class []rune, r rune) bool {
	for len(class) > 0 {
		low, high, size := class[0], class[0], 1
		if len(class) > 2 && class[1] == '-' {
			high, size = class[2], 3
		}
		if low <= r && r <= high {
			return true
		}
		class = class[size:]
	}
	return false
}
