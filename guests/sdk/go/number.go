package tfwasm

import (
	"math/big"
	"strconv"
)

// Number is a Terraform number as decimal text, or "inf" or "-inf". It keeps every digit.
type Number string

// Rat returns the exact value, unless the number is infinite.
func (n Number) Rat() (*big.Rat, bool) {
	return new(big.Rat).SetString(string(n))
}

// BigInt returns the exact value, if the number is whole.
func (n Number) BigInt() (*big.Int, bool) {
	exact, ok := n.Rat()
	if !ok || !exact.IsInt() {
		return nil, false
	}
	return exact.Num(), true
}

// Int64 returns the exact value, if the number is whole and fits.
func (n Number) Int64() (int64, bool) {
	whole, ok := n.BigInt()
	if !ok || !whole.IsInt64() {
		return 0, false
	}
	return whole.Int64(), true
}

// Uint64 returns the exact value, if the number is whole and fits.
func (n Number) Uint64() (uint64, bool) {
	whole, ok := n.BigInt()
	if !ok || !whole.IsUint64() {
		return 0, false
	}
	return whole.Uint64(), true
}

// Float64 returns the nearest float64, unless a finite number is beyond their range.
func (n Number) Float64() (float64, bool) {
	nearest, err := strconv.ParseFloat(string(n), 64)
	return nearest, err == nil
}

// MarshalJSON returns the digits as they are, so that a schema can hold any finite number.
func (n Number) MarshalJSON() ([]byte, error) { return []byte(n), nil }
