package structured

import (
	"errors"
	"io"
	"regexp"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// decodeYAML returns the top node of the only document, or nil.
func decodeYAML(s source) (*yaml.Node, error) {
	for at, r := range s.text {
		if r == '\r' && s.text[at+1] != '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			return nil, s.errorf(at, "%U ends a line for only some readers of YAML; write it as an escape in double quotes", r)
		}
	}
	documents, err := yamlDocuments(s.stored())
	switch {
	case err != nil:
		return nil, explainYAML(s, err)
	case len(documents) > 1:
		return nil, &Error{documents[1].Line, "a second YAML document starts here, and a key cannot say which one it means"}
	case len(documents) == 0:
		return nil, nil
	}
	return documents[0].Content[0], nil
}

// yamlDocuments returns up to two documents.
func yamlDocuments(text string) (documents []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for len(documents) < 2 {
		document := &yaml.Node{}
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// explainYAML finds the line of a fault, where the library names only that of
// the enclosing block: it ends the shortest start of the text that has the
// fault. Package yaml11 does this with a second parser, too large to send to hosts.
func explainYAML(s source, fault error) error {
	var ends []int
	for offset := 0; offset < len(s.text); offset = s.nextLine(offset) {
		ends = append(ends, s.nextLine(offset))
	}
	line := 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, err := yamlDocuments(s.text[:ends[i]])
		return err != nil && err.Error() == fault.Error()
	})
	message := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(fault.Error(), "")
	if strings.HasPrefix(message, "unknown anchor") {
		message = "an alias has no anchor" // Its name may be a password that starts with *.
	}
	return &Error{line, "this is not valid YAML: " + message}
}
