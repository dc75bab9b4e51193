package tfwasm

import (
	"math/big"
	"slices"
)

// Object is a Terraform object or map. The host's values are nil, bool, string, [Number], []any,
// Object, [Unknown] and [Typed]. A guest's may also be any integer, float, *big.Int or *big.Rat,
// and any slice, array, map with string keys or pointer made of these.
//
// The methods that return one kind of value give its zero value for null. For a value of another
// kind, or a name that the object lacks, they end the hook with an error. For an unknown they end
// it without one, and the host asks again when more is known.
type Object map[string]any

// Unknown is a value that is not known until apply.
type Unknown struct{}

// Typed is a value with its exact type, where the schema says dynamic. The methods of [Object]
// look through it. Without it, a dynamic result gets tuple and object types.
type Typed struct {
	Type  Type
	Value any
}

// IsNull reports whether the attribute is null or absent. An unknown is not null.
func (o Object) IsNull(name string) bool { return bare(o[name]) == nil }

// IsKnown reports whether the attribute is free of unknowns, at any depth.
func (o Object) IsKnown(name string) bool { return known(o[name]) }

// String returns a string.
func (o Object) String(name string) string { return as[string](o.get(name), name, "a string") }

// Bool returns a bool.
func (o Object) Bool(name string) bool { return as[bool](o.get(name), name, "a bool") }

// Number returns a number with every digit.
func (o Object) Number(name string) Number { return asNumber(o.get(name), name) }

// Int returns a whole number that fits an int, which has 64 bits in a guest.
func (o Object) Int(name string) int {
	whole, ok := o.Number(name).Int64()
	return int(require(whole, ok, name, "a whole number that fits in 64 bits"))
}

// BigInt returns a whole number of any size.
func (o Object) BigInt(name string) *big.Int {
	whole, ok := o.Number(name).BigInt()
	return require(whole, ok, name, "a whole number")
}

// Float64 returns the float64 nearest to a number.
func (o Object) Float64(name string) float64 {
	nearest, ok := o.Number(name).Float64()
	return require(nearest, ok, name, "a number within the range of a float64")
}

// Object returns an object, a map, or a single nested attribute or block.
func (o Object) Object(name string) Object {
	return as[Object](o.get(name), name, "an object or a map")
}

// Sequence returns the elements of a list, a set or a tuple.
func (o Object) Sequence(name string) []any {
	return as[[]any](o.get(name), name, "a list, a set or a tuple")
}

// Strings returns the elements of a sequence of strings.
func (o Object) Strings(name string) []string {
	return elements[string](o, name, "a sequence of strings")
}

// Numbers returns the elements of a sequence of numbers.
func (o Object) Numbers(name string) []Number {
	numbers := []Number{}
	for _, element := range o.Sequence(name) {
		numbers = append(numbers, asNumber(element, name))
	}
	return numbers
}

// Objects returns the elements of a sequence of objects, such as a list of blocks.
func (o Object) Objects(name string) []Object {
	return elements[Object](o, name, "a sequence of objects")
}

func (o Object) get(name string) any {
	value, ok := o[name]
	// The attributes of a null object are null.
	if !ok && o != nil {
		panic(halt{fault("the guest reads %q, which is not an attribute here", name)})
	}
	return value
}

// halt is the panic with which reading a value ends a hook. For an unknown, it has no error.
type halt struct{ err error }

// String is what go test shows, where a hook is called directly and nothing recovers.
func (h halt) String() string {
	if h.err == nil {
		return "tfwasm: the hook read an unknown value; check IsKnown first"
	}
	return "tfwasm: " + h.err.Error()
}

func require[T any](value T, ok bool, name, wanted string) T {
	if !ok {
		panic(halt{Errorf(nil, "%s must be %s", name, wanted)})
	}
	return value
}

func as[T any](value any, name, wanted string) (result T) {
	value = bare(value)
	switch value.(type) {
	case nil:
		return result
	case Unknown:
		panic(halt{})
	}
	result, ok := value.(T)
	return require(result, ok, name, wanted)
}

func asNumber(value any, name string) Number {
	if bare(value) == nil {
		return "0"
	}
	return as[Number](value, name, "a number")
}

func elements[T any](o Object, name, wanted string) []T {
	result := []T{}
	for _, element := range o.Sequence(name) {
		result = append(result, as[T](element, name, wanted))
	}
	return result
}

func bare(value any) any {
	if typed, ok := value.(Typed); ok {
		return typed.Value
	}
	return value
}

func known(value any) bool {
	switch value := bare(value).(type) {
	case Unknown:
		return false
	case []any:
		return !slices.ContainsFunc(value, func(element any) bool { return !known(element) })
	case Object:
		for _, attribute := range value {
			if !known(attribute) {
				return false
			}
		}
	}
	return true
}
