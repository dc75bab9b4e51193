package tfwasm

import (
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func randomValue(s *Stream, depth int) any {
	leaves := []any{nil, Unknown{}, true, false, "", "größe\x00🎲", Number("-inf"), Number("0.100000000000000000000001")}
	if depth == 0 {
		return Choice(s, leaves)
	}
	sequence, object := []any{}, Object{}
	for range s.Below(4) {
		child := randomValue(s, int(s.Below(uint64(depth))))
		sequence = append(sequence, child)
		object[Choice(s, []string{"", "a", "b", "ключ"})] = child
	}
	return Choice(s, []any{sequence, object, Typed{SetOf(DynamicType), sequence}})
}

func TestValuesSurviveARoundTrip(t *testing.T) {
	stream := NewStream([32]byte{}, "values")
	for range 500 {
		value := randomValue(stream, 6)
		equal(t, must(encode(value)).decode(), value)
	}
}

func TestNativeValuesAreEncodedExactly(t *testing.T) {
	type label string
	for _, c := range []struct{ native, want any }{
		{int64(math.MinInt64), Number("-9223372036854775808")},
		{uint64(math.MaxUint64), Number("18446744073709551615")},
		{0.1, Number("0.1")},
		{float32(0.1), Number("0.1")},
		{math.Inf(-1), Number("-inf")},
		{new(big.Int).Lsh(big.NewInt(1), 100), Number("1267650600228229401496703205376")},
		{big.NewRat(-1, 8), Number("-0.125")},
		{(*big.Int)(nil), nil},
		{new("text"), "text"},
		{[]string(nil), []any{}},
		{[1]bool{true}, []any{true}},
		{map[label]label{"k": "v"}, Object{"k": "v"}},
	} {
		equal(t, must(encode(c.native)).decode(), c.want)
	}
}

func TestWhatTerraformCannotHoldIsRefused(t *testing.T) {
	cycle := Object{}
	cycle["self"] = cycle
	for _, c := range []struct {
		native any
		want   string
	}{
		{math.NaN(), "NaN"},
		{big.NewRat(1, 3), "never end"},
		{"\xff", "not UTF-8"},
		{Object{"\xff": 1}, "not UTF-8"},
		{map[int]int{}, "map[int]int"},
		{[]any{struct{}{}}, "struct {}"},
		{cycle, "itself"},
	} {
		if _, err := encode(c.native); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestReadingGivesNativeValuesAndZeroForNull(t *testing.T) {
	o := Object{"null": nil, "n": Typed{NumberType, Number("9007199254740993")}, "list": []any{"a", nil}}
	equal(t, o.Int("n"), 9007199254740993)
	equal(t, o.Strings("list"), []string{"a", ""})
	equal(t, o.Int("null"), 0)
	equal(t, o.Object("null").String("inner"), "")
	equal(t, []bool{o.IsNull("null"), o.IsNull("absent"), o.IsNull("n")}, []bool{true, true, false})
}

func TestReadingNeverRoundsOrGuesses(t *testing.T) {
	o := Object{"half": Number("0.5"), "huge": Number("9223372036854775808"), "inf": Number("inf")}
	for want, read := range map[string]func(){
		"half must be a whole number that fits in 64 bits":       func() { o.Int("half") },
		"huge must be a whole number that fits in 64 bits":       func() { o.Int("huge") },
		"inf must be a whole number":                             func() { o.BigInt("inf") },
		"half must be a string":                                  func() { o.String("half") },
		`the guest reads "hlaf", which is not an attribute here`: func() { o.Bool("hlaf") },
	} {
		ctx := &Context{}
		ctx.run(func() error { read(); return nil })
		equal(t, ctx.diagnostics[0].Summary, want)
	}
}
