package tfwasm

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
)

// nodeKind counts in the order of the contract's node variant.
type nodeKind uint8

const (
	nullNode nodeKind = iota
	unknownNode
	booleanNode
	numberNode
	textNode
	sequenceNode
	mappingNode
	typedNode
)

type node struct {
	kind    nodeKind
	boolean bool
	// text is a number's digits, a string, or the type of a typed node.
	text     string
	keys     []string
	children []uint32
}

// nodes is a value as the contract has it: children before parents, and the root last.
type nodes []node

func (list nodes) decode() any {
	if len(list) == 0 {
		return nil
	}
	values := make([]any, len(list))
	for i, n := range list {
		switch n.kind {
		case unknownNode:
			values[i] = Unknown{}
		case booleanNode:
			values[i] = n.boolean
		case numberNode:
			values[i] = Number(n.text)
		case textNode:
			values[i] = n.text
		case sequenceNode:
			sequence := make([]any, len(n.children))
			for j, child := range n.children {
				sequence[j] = values[child]
			}
			values[i] = sequence
		case mappingNode:
			object := make(Object, len(n.children))
			for j, child := range n.children {
				object[n.keys[j]] = values[child]
			}
			values[i] = object
		case typedNode:
			values[i] = Typed{Type(n.text), values[n.children[0]]}
		}
	}
	return values[len(list)-1]
}

func (list nodes) object() Object {
	object, _ := bare(list.decode()).(Object)
	return object
}

func (list nodes) sequence() []any {
	sequence, _ := bare(list.decode()).([]any)
	return sequence
}

// maxDepth turns a value that holds itself into an error before the stack runs out.
const maxDepth = 512

var errNotUTF8 = errors.New("a string that is not UTF-8; encode bytes as hex or base64")

func encode(value any) (nodes, error) {
	var list nodes
	if _, err := list.add(value, 0); err != nil {
		return nil, fault("the guest's result holds %v", err)
	}
	return list, nil
}

func (list *nodes) add(value any, depth int) (uint32, error) {
	if depth > maxDepth {
		return 0, errors.New("itself, or is nested too deeply")
	}
	n, children, err := split(value)
	if err != nil {
		return 0, err
	}
	if !utf8.ValidString(n.text) {
		return 0, errNotUTF8
	}
	n.children = make([]uint32, len(children))
	for i, child := range children {
		if n.children[i], err = list.add(child, depth+1); err != nil {
			return 0, err
		}
	}
	*list = append(*list, n)
	return uint32(len(*list) - 1), nil
}

// split returns a value's own node, and the values that are its children.
func split(value any) (node, []any, error) {
	v := reflect.ValueOf(value)
	if value == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return node{kind: nullNode}, nil, nil
	}
	switch value := value.(type) {
	case Unknown:
		return node{kind: unknownNode}, nil, nil
	case Typed:
		return node{kind: typedNode, text: string(value.Type)}, []any{value.Value}, nil
	case Object:
		return splitObject(value)
	case Number:
		return number(string(value))
	case *big.Int:
		return number(value.String())
	case *big.Rat:
		digits, exact := value.FloatPrec()
		if !exact {
			return node{}, nil, errors.New("a fraction whose decimal digits never end; round it")
		}
		return number(value.FloatString(digits))
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return node{kind: booleanNode, boolean: v.Bool()}, nil, nil
	case kind == reflect.String:
		return node{kind: textNode, text: v.String()}, nil, nil
	case v.CanInt():
		return number(strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		return number(strconv.FormatUint(v.Uint(), 10))
	case v.CanFloat():
		return float(v.Float(), v.Type().Bits())
	case kind == reflect.Pointer:
		return split(v.Elem().Interface())
	case kind == reflect.Slice || kind == reflect.Array:
		children := make([]any, v.Len())
		for i := range children {
			children[i] = v.Index(i).Interface()
		}
		return node{kind: sequenceNode}, children, nil
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		entries := make(Object, v.Len())
		for iter := v.MapRange(); iter.Next(); {
			entries[iter.Key().String()] = iter.Value().Interface()
		}
		return splitObject(entries)
	}
	return node{}, nil, fmt.Errorf("a %T, which is not a Terraform value", value)
}

func splitObject(entries Object) (node, []any, error) {
	keys := slices.AppendSeq(make([]string, 0, len(entries)), maps.Keys(entries))
	slices.Sort(keys)
	children := make([]any, len(keys))
	for i, key := range keys {
		if !utf8.ValidString(key) {
			return node{}, nil, errNotUTF8
		}
		children[i] = entries[key]
	}
	return node{kind: mappingNode, keys: keys}, children, nil
}

func number(digits string) (node, []any, error) {
	return node{kind: numberNode, text: digits}, nil, nil
}

func float(value float64, bits int) (node, []any, error) {
	switch {
	case math.IsNaN(value):
		return node{}, nil, errors.New("NaN, which is not a Terraform number")
	case math.IsInf(value, 1):
		return number("inf")
	case math.IsInf(value, -1):
		return number("-inf")
	}
	return number(strconv.FormatFloat(value, 'f', -1, bits))
}
