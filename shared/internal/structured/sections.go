package structured

import "strings"

// removeStatements is layout.remove for INI and TOML, where an entry is any
// number of lines that need not stand together.
func (s source) removeStatements(parent *node) []splice {
	var splices []splice
	for _, c := range parent.children {
		if c.removed == nil {
			continue
		}
		all := c.allStatements()
		if first, end := all[0], all[len(all)-1].end; first.header && first.lead == 0 && !s.followsBlankLine(first.start) && end < len(s.text) && isBlank(s.restOfLine(end)) {
			splices = append(splices, deletion(end, s.nextLine(end))) // The first section has its blank line below it.
		}
		for i, st := range all {
			edit := s.removeStatement(st)
			inSection := i > 0 && !st.header && !c.implicit
			if inSection || c.removed.withComments {
				edit.start = st.lead
			}
			splices = append(splices, edit)
		}
	}
	return splices
}

// removeStatement takes a header together with the blank line above it.
func (s source) removeStatement(st statement) splice {
	if st.header && s.followsBlankLine(st.start) {
		return deletion(s.lineStart(st.start-1), st.end)
	}
	return deletion(st.start, st.end)
}

// addSections inserts whole sections. They are set apart by blank lines unless
// model, the file's last header, is not. afterText says that other new text
// comes before them.
func (s source) addSections(offset int, sections []string, afterText bool, model *statement) []splice {
	if len(sections) == 0 {
		return nil
	}
	gap := "\n"
	if model != nil && model.lead == model.start && !s.followsBlankLine(offset) {
		gap = ""
	}
	edit := insertion(offset, strings.Join(sections, gap))
	if offset > 0 || afterText {
		edit.text = gap + edit.text
	}
	edit.order = 1
	return []splice{edit}
}

// topOfFile returns where the first key outside any section goes: above the
// first header and the comments that touch it.
func (s source) topOfFile(firstHeader *statement) int {
	if firstHeader == nil {
		return len(s.text)
	}
	offset := firstHeader.start
	for offset > 0 && !s.followsBlankLine(offset) {
		offset = s.lineStart(offset - 1)
	}
	if offset == 0 {
		return firstHeader.start // Those comments introduce the file.
	}
	return s.lineStart(offset - 1)
}
