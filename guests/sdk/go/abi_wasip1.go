package tfwasm

// The contract's records as the component model's canonical ABI lays them out in memory. Go's
// pointers have 64 bits even here, so an address is a uint32 and the memory is kept alive by hand.

import (
	"fmt"
	"strings"
	"unsafe"
)

// span is a list or a string.
type span struct{ address, length uint32 }

// abiNode holds a bool in the first byte of payload. Only a typed node has a child.
type abiNode struct {
	kind    nodeKind
	payload span
	child   uint32
}

type abiEntry struct {
	key   span
	child uint32
}

// abiStep holds an index in the first word of payload.
type abiStep struct {
	isIndex bool
	payload span
}

type abiDiagnostic struct {
	warning               bool
	summary, detail, path span
}

type abiAnswer struct{ value, replace, diagnostics, extras span }

type abiVerdict struct {
	kind    uint8
	payload span
}

const (
	verdictFits uint8 = iota
	verdictBreaks
	verdictUndecided
	verdictFailed
)

type abiSeed struct {
	bytes  span
	timed  bool
	unixMS uint64
}

type abiPlanRequest struct {
	kind                              kind
	typeName, config, prior, proposed span
	known                             bool
	seed                              struct {
		present bool
		value   abiSeed
	}
	applying        bool
	replace, extras span
}

var (
	// The WASI adapter allocates its stack and state while Go's runtime is still starting, before
	// there is a heap. They take 128 KiB.
	early     [192 << 10 / 8]uint64
	earlyUsed uint32
	// pinned keeps from the collector whatever the host has an address of. The instance ends with
	// the call, so nothing is released and there is no post-return function.
	pinned []unsafe.Pointer
)

// While paused, the WASI adapter repeats the last time instead of asking the host.
//
//go:wasmimport wasi_snapshot_preview1 adapter_monotonic_clock_set_paused
func pauseMonotonicClock(paused bool)

// The host may not be called from here. Growing the heap reads the monotonic clock, which can be
// paused. A garbage collection would read the wall clock too, so [startCollector] comes later. What
// an import returns goes into the adapter's own buffers, and never comes here.
// Nothing is ever resized, since both sides use UTF-8.
//
//go:wasmexport cabi_realloc
func allocate(_, _, _, size uint32) unsafe.Pointer {
	words := size/8 + 1
	if words <= uint32(len(early))-earlyUsed {
		earlyUsed += words
		return unsafe.Pointer(&early[earlyUsed-words])
	}
	pauseMonotonicClock(true)
	defer pauseMonotonicClock(false)
	return pin(&make([]uint64, words)[0])
}

func pin[T any](value *T) unsafe.Pointer {
	pinned = append(pinned, unsafe.Pointer(value))
	return unsafe.Pointer(value)
}

func view[T any](s span) []T {
	if s.length == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Add(nil, s.address)), s.length)
}

func lift[A, T any](s span, each func(A) T) []T {
	result := make([]T, s.length)
	for i, element := range view[A](s) {
		result[i] = each(element)
	}
	return result
}

func share[T any](items []T) span {
	if len(items) == 0 {
		return span{}
	}
	return span{uint32(uintptr(pin(&items[0]))), uint32(len(items))}
}

func lower[T, A any](items []T, each func(T) A) span {
	result := make([]A, len(items))
	for i, item := range items {
		result[i] = each(item)
	}
	return share(result)
}

func liftText(s span) string {
	bytes := view[byte](s)
	return unsafe.String(unsafe.SliceData(bytes), len(bytes))
}

func lowerText(text string) span {
	return share(unsafe.Slice(unsafe.StringData(text), len(text)))
}

// lowerMessage repairs text that is not UTF-8, for which the host would report only a trap.
func lowerMessage(text string) span {
	return lowerText(strings.ToValidUTF8(text, "\uFFFD"))
}

func liftValue(s span) nodes {
	return lift(s, func(raw abiNode) node {
		n := node{kind: raw.kind}
		switch raw.kind {
		case booleanNode:
			n.boolean = uint8(raw.payload.address) != 0
		case numberNode, textNode:
			n.text = liftText(raw.payload)
		case sequenceNode:
			n.children = view[uint32](raw.payload)
		case mappingNode:
			n.keys = lift(raw.payload, func(e abiEntry) string { return liftText(e.key) })
			n.children = lift(raw.payload, func(e abiEntry) uint32 { return e.child })
		case typedNode:
			n.text, n.children = liftText(raw.payload), []uint32{raw.child}
		}
		return n
	})
}

func lowerValue(value nodes) span {
	return lower(value, func(n node) abiNode {
		raw := abiNode{kind: n.kind}
		switch n.kind {
		case booleanNode:
			if n.boolean {
				raw.payload.address = 1
			}
		case numberNode, textNode:
			raw.payload = lowerText(n.text)
		case sequenceNode:
			raw.payload = share(n.children)
		case mappingNode:
			entries := make([]abiEntry, len(n.keys))
			for i, key := range n.keys {
				entries[i] = abiEntry{lowerText(key), n.children[i]}
			}
			raw.payload = share(entries)
		case typedNode:
			raw.payload, raw.child = lowerText(n.text), n.children[0]
		}
		return raw
	})
}

func liftPath(s span) Path {
	return lift(s, func(step abiStep) any {
		if step.isIndex {
			return int(step.payload.address)
		}
		return liftText(step.payload)
	})
}

func lowerPath(path Path) span {
	return lower(path, func(step any) abiStep {
		if index, ok := step.(int); ok {
			return abiStep{true, span{address: uint32(index)}}
		}
		return abiStep{false, lowerMessage(fmt.Sprint(step))}
	})
}

func lowerDiagnostics(diagnostics []diagnostic) span {
	return lower(diagnostics, func(d diagnostic) abiDiagnostic {
		return abiDiagnostic{d.warning, lowerMessage(d.Summary), lowerMessage(d.Detail), lowerPath(d.Path)}
	})
}

func lowerAnswer(a answer) unsafe.Pointer {
	return pin(&abiAnswer{
		value:       lowerValue(a.value),
		replace:     lower(a.replace, lowerPath),
		diagnostics: lowerDiagnostics(a.diagnostics),
	})
}

func liftSeed(present bool, raw abiSeed) *seed {
	if !present {
		return nil
	}
	return &seed{[32]byte(view[byte](raw.bytes)), raw.timed, raw.unixMS}
}
