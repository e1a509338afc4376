package launch

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

// A cksum is the CRC of POSIX cksum, which is the usual one with every bit
// mirrored, taken over the data and then its size.
type cksum struct {
	mirrored uint32
	size     int64
	buffer   []byte
}

func (c *cksum) Write(data []byte) (int, error) {
	c.buffer = append(c.buffer[:0], data...)
	mirrorBytes(c.buffer)
	c.mirrored = ^crc32.Update(^c.mirrored, crc32.IEEETable, c.buffer)
	c.size += int64(len(data))
	return len(data), nil
}

// mirrorBytes reverses the bits of each byte, eight bytes at a time.
func mirrorBytes(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		binary.BigEndian.PutUint64(data, bits.Reverse64(binary.LittleEndian.Uint64(data)))
	}
	for i, b := range data {
		data[i] = bits.Reverse8(b)
	}
}

func (c *cksum) value() uint32 {
	final := *c
	for size := c.size; size > 0; size >>= 8 {
		_, _ = final.Write([]byte{byte(size)})
	}
	return ^bits.Reverse32(final.mirrored)
}
