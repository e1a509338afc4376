package source

import (
	"errors"
	"iter"
	"strings"
	"unicode"
)

// lines yields each line, ended by anything that ends a line in Python, with the number that an editor shows.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number, start := 1, 0
		for i, r := range text {
			switch r {
			case '\n', '\r', '\v', '\f', 0x1c, 0x1d, 0x1e, 0x85, 0x2028, 0x2029:
				if !yield(number, text[start:i]) {
					return
				}
				start = i + len(string(r))
				if r == '\n' || r == '\r' && !strings.HasPrefix(text[start:], "\n") {
					number++
				}
			}
		}
		yield(number, text[start:])
	}
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == 0x1f }

// word is one word of a host line, as written and with its quoting removed.
type word struct{ written, text string }

// splitWords splits a host line as Python's shlex does, where # starts a comment even inside a word.
// cut reports that this happened.
func splitWords(line string) (words []word, cut bool, err error) {
	for {
		line = strings.TrimLeft(line, " \t")
		if line == "" || line[0] == '#' {
			return words, false, nil
		}
		text, size, err := readWord(line)
		if err != nil {
			return nil, false, err
		}
		words = append(words, word{written: line[:size], text: text})
		line = line[size:]
		if strings.HasPrefix(line, "#") {
			return words, true, nil
		}
	}
}

func readWord(line string) (text string, size int, err error) {
	end := strings.IndexAny(line, " \t#'\"\\")
	if end < 0 {
		return line, len(line), nil
	}
	if strings.IndexByte(" \t#", line[end]) >= 0 {
		return line[:end], end, nil
	}
	var out []byte
	var quote byte
	for ; size < len(line); size++ {
		switch c := line[size]; {
		case quote == 0 && (c == ' ' || c == '\t' || c == '#'):
			return string(out), size, nil
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case c == '\\' && quote != '\'':
			size++
			if size == len(line) {
				return "", 0, errors.New("the line ends in a backslash, but a host's variables cannot go on in the next line")
			}
			if quote == '"' && line[size] != '"' && line[size] != '\\' {
				out = append(out, c)
			}
			out = append(out, line[size])
		default:
			out = append(out, c)
		}
	}
	if quote != 0 {
		return "", 0, errors.New("a quote (" + string(rune(quote)) + ") is never closed")
	}
	return string(out), size, nil
}
