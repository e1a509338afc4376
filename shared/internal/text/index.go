package text

import "hash/maphash"

// An index finds lines by a key that is made from their text. It holds hashes
// and no keys, to stay small beside the file.
type index struct {
	// last and earlier chain the places in Doc.added, counted from 1, that share a hash.
	last    map[uint32]int32
	earlier []int32
}

var seed = maphash.MakeSeed()

func hash(key string) uint32 { return uint32(maphash.String(seed, key)) }

// Find returns the lines for which keyOf gives key, in order. The first call
// with a name builds an index, so each name must always come with the same
// function. No line has the empty key.
func (d *Doc) Find(name string, keyOf func(text string) string, key string) (lines []*Line) {
	x := d.indexes[name]
	if x == nil {
		x = &index{last: map[uint32]int32{}, earlier: make([]int32, 0, len(d.added))}
		d.indexes[name] = x
	}
	for _, line := range d.added[len(x.earlier):] {
		x.earlier = append(x.earlier, 0)
		if key := keyOf(line.Text); key != "" {
			h := hash(key)
			x.earlier[len(x.earlier)-1], x.last[h] = x.last[h], int32(len(x.earlier))
		}
	}
	for at := x.last[hash(key)]; at > 0; at = x.earlier[at-1] {
		if line := d.added[at-1]; keyOf(line.Text) == key {
			lines = append(lines, line)
		}
	}
	return InOrder(lines)
}

// FindText returns the lines that have exactly this text.
func (d *Doc) FindText(text string) []*Line {
	return d.Find("text", func(text string) string { return text }, text)
}
