package tfwasm

// The host sets GOGC=off, since a collection would trap while the arguments are copied in. After
// that, a soft limit on memory drives the collector. A percentage would mark a growing heap again
// at each doubling, which costs fuel that a guest with much live data may not have.
//
// This needs GODEBUG=gcstoptheworld=2, which `tfwasm build` links in. Nothing preempts a goroutine
// here, so after a concurrent collection [adjustLimit] would never get its turn.

import (
	"runtime"
	"runtime/debug"
)

const (
	// smallHeap leaves room in 64 MiB for the module's own data.
	smallHeap     = 40 << 20
	defaultMemory = 512 << 20
)

// startCollector must wait until the host has called [allocate] for the last time.
func startCollector() {
	debug.SetMemoryLimit(smallHeap)
	runtime.SetFinalizer(new(runtime.MemStats), adjustLimit)
}

// adjustLimit is a finalizer that renews itself, so it follows the collections. With more than a
// little live data each one is dear, so the next waits until the guest's memory is nearly full.
func adjustLimit(stats *runtime.MemStats) {
	// With no room, the heap's goal is its live size. runtime/metrics has that too, but it makes a
	// map, whose seed would shift every later draw of math/rand.
	debug.SetMemoryLimit(0)
	runtime.ReadMemStats(stats)
	live, overhead := stats.NextGC, stats.Sys-stats.HeapIdle-stats.HeapAlloc

	limit := uint64(smallHeap)
	if used := live + overhead; used > smallHeap/3 {
		memory := max(defaultMemory, served.Limits["memory"])
		// Go past that if need be, since the guest may have been given more than it asked for.
		limit = max(memory/16*15, used/2*3)
	}
	debug.SetMemoryLimit(int64(limit))
	runtime.SetFinalizer(stats, adjustLimit)
}
