package text

import (
	"slices"
	"strings"
)

// A Scope is a stretch of a file within which a setting means one thing: the
// top level, a section, a Match or Host block, or what braces or tags enclose.
type Scope struct {
	// header is nil at the top level.
	header *Line
	role   role
	parent *Scope
	// next is the header that ends a section or a block, if one does.
	next *Line
}

// block returns the Match or Host block that s is or lies in, or nil.
func (s *Scope) block() *Scope {
	for s != nil && s.role != match && s.role != host {
		s = s.parent
	}
	return s
}

// An outline is the scopes of a file. It is made when it is first needed.
type outline struct {
	top      *Scope
	sections map[string][]*Scope
	// firstBlock is the first line that starts a Match or Host block.
	firstBlock *Line
	// hostsAreBlocks tells ssh_config from a file that has a setting called Host.
	hostsAreBlocks bool
}

func (d *Doc) outlined() *outline {
	if d.outline != nil {
		return d.outline
	}
	d.outline = &outline{top: &Scope{}, sections: map[string][]*Scope{}}
	hosts := 0
	for i, line := range d.Lines {
		if roleOf(line.Text) == host {
			hosts++
			isFollowedByIndent := i+1 < len(d.Lines) && Indent(d.Lines[i+1].Text) > Indent(line.Text)
			d.outline.hostsAreBlocks = d.outline.hostsAreBlocks || hosts > 1 || isFollowedByIndent
		}
	}
	scope := d.outline.top
	for _, line := range d.Lines {
		scope = d.outline.enter(scope, line)
	}
	return d.outline
}

// enter notes and returns the scope below a line, given the one above it.
func (o *outline) enter(above *Scope, line *Line) *Scope {
	scope := above
	switch r := roleOf(line.Text); r {
	case opens:
		scope = &Scope{header: line, role: opens, parent: above}
	case closes, reopens:
		if above.role == opens {
			scope = above.parent
		}
		if r == reopens {
			scope = &Scope{header: line, role: opens, parent: scope}
		}
	case section:
		above.next, scope = line, &Scope{header: line, role: section}
		name := SectionName(line.Text)
		o.sections[name] = append(o.sections[name], scope)
	case match, host:
		// Inside a section or braces, these are the names of settings.
		if above != o.top && above.role != match && above.role != host || r == host && !o.hostsAreBlocks {
			break
		}
		scope = &Scope{header: line, role: r}
		if words := strings.Fields(strings.ToLower(line.Text)); len(words) == 2 && (words[1] == "*" || words[1] == "all") {
			scope = o.top
		} else if o.firstBlock == nil {
			o.firstBlock = line
		}
	}
	line.below = scope
	return scope
}

// outlineSplice keeps the outline through an edit that leaves the scopes above
// and below it as they are, and drops it otherwise.
func (d *Doc) outlineSplice(from, to int, lines []*Line) {
	isHost := func(line *Line) bool { return roleOf(line.Text) == host }
	d.forgetOutlineIfAny(d.Lines[from:to])
	if to < len(d.Lines) {
		d.forgetOutlineIfAny(lines)
	}
	if d.outline == nil || slices.ContainsFunc(lines, isHost) || from > 0 && isHost(d.Lines[from-1]) {
		d.outline = nil
		return
	}
	scope := d.scopeAt(from)
	for _, line := range lines {
		scope = d.outline.enter(scope, line)
	}
}

func (d *Doc) forgetOutlineIfAny(lines []*Line) {
	if slices.ContainsFunc(lines, func(line *Line) bool { return roleOf(line.Text) != plain }) {
		d.outline = nil
	}
}

// scopeAt returns the scope of a line that stands, or is put, at an index.
func (d *Doc) scopeAt(index int) *Scope {
	top := d.outlined().top
	if index == 0 {
		return top
	}
	return d.Lines[index-1].below
}

// Together reports whether two lines, a above b, say the same thing if they
// have the same text. Scopes part them, and so do a parent of less indentation,
// as in YAML, and the blank line between stanzas of "Name: value".
func (d *Doc) Together(a, b *Line) bool {
	if d.scopeAt(a.Index) != d.scopeAt(b.Index) || d.IsContinued(a) || d.IsContinued(b) {
		return false
	}
	indent := max(Indent(a.Text), Indent(b.Text))
	name, _, _ := strings.Cut(strings.TrimLeft(b.Text, Blank), " ")
	return !slices.ContainsFunc(d.Lines[a.Index+1:b.Index], func(between *Line) bool {
		if IsBlank(between.Text) {
			return strings.HasSuffix(name, ":")
		}
		return Indent(between.Text) < indent && !IsComment(between.Text) || IsStructure(between.Text) && !IsComment(between.Text)
	})
}

// markedBlocks returns the first and last line of each block of text between a
// BEGIN marker and its END, whichever tool put it there.
func (d *Doc) markedBlocks() (blocks [][2]*Line) {
	const begin = "BEGIN"
	isBegin := func(text string) string {
		if strings.Contains(text, begin) {
			return begin
		}
		return ""
	}
	for _, first := range d.Find(begin, isBegin, begin) {
		ends := d.FindTrimmed(strings.Replace(first.Text, begin, "END", 1))
		if i := slices.IndexFunc(ends, func(end *Line) bool { return end.Index > first.Index }); i >= 0 {
			blocks = append(blocks, [2]*Line{first, ends[i]})
		}
	}
	return blocks
}

// FindTrimmed returns the lines that have this text, whatever white space is around it.
func (d *Doc) FindTrimmed(text string) []*Line {
	return d.Find("trimmed", strings.TrimSpace, strings.TrimSpace(text))
}
