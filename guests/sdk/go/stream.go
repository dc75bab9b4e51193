package tfwasm

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"math/bits"
)

// Stream is a named stream of a seed. Every SDK draws the same values from it.
type Stream struct {
	mac    hash.Hash
	name   string
	block  uint64
	unread []byte
}

// NewStream starts a stream of any seed. A hook gets those of its own from [Context.Stream].
func NewStream(seed [32]byte, name string) *Stream {
	return &Stream{mac: hmac.New(sha256.New, seed[:]), name: name}
}

// Read fills buffer with the next bytes. It never fails.
func (s *Stream) Read(buffer []byte) (int, error) {
	for rest := buffer; len(rest) > 0; {
		if len(s.unread) == 0 {
			s.mac.Reset()
			s.mac.Write(binary.BigEndian.AppendUint64([]byte(s.name), s.block))
			s.unread = s.mac.Sum(nil)
			s.block++
		}
		n := copy(rest, s.unread)
		rest, s.unread = rest[n:], s.unread[n:]
	}
	return len(buffer), nil
}

// Bytes returns the next n bytes.
func (s *Stream) Bytes(n int) []byte {
	buffer := make([]byte, n)
	s.Read(buffer)
	return buffer
}

// Below returns a number from 0 to n-1. If n is 0, it ends the hook with an error.
func (s *Stream) Below(n uint64) uint64 {
	if n == 0 {
		panic(halt{Errorf(nil, "cannot draw from an empty range")})
	}
	return s.atMost(n - 1)
}

// Integer returns a number from min to max. If there is none, it ends the hook with an error.
func (s *Stream) Integer(min, max int64) int64 {
	if min > max {
		panic(halt{Errorf(nil, "cannot draw from a range whose minimum is above its maximum")})
	}
	return min + int64(s.atMost(uint64(max-min)))
}

// Choice returns one of items. If there are none, it ends the hook with an error.
func Choice[T any](s *Stream, items []T) T {
	return items[s.Below(uint64(len(items)))]
}

// Shuffle puts items in a random order.
func Shuffle[T any](s *Stream, items []T) {
	for i := len(items) - 1; i > 0; i-- {
		j := s.atMost(uint64(i))
		items[i], items[j] = items[j], items[i]
	}
}

// atMost takes an inclusive bound, since the count of all int64 values does not fit a uint64.
func (s *Stream) atMost(last uint64) uint64 {
	width := bits.Len64(last)
	for {
		var buffer [8]byte
		s.Read(buffer[8-(width+7)/8:])
		if drawn := binary.BigEndian.Uint64(buffer[:]) & (1<<width - 1); drawn <= last {
			return drawn
		}
	}
}
