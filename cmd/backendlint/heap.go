package main

import (
	"runtime"
	"runtime/debug"
)

// youngHeap is how large the heap grows before the first collection. Most of what a lint allocates
// lives to its end, so early collections free little.
const youngHeap = 768 << 20

// prepareHeap suits the runtime to one short run. It changes no result.
func prepareHeap() {
	preferHugePages(youngHeap)
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limit, youngHeap))
	runtime.AddCleanup(new([64]byte), func(int) {
		debug.SetMemoryLimit(limit)
		debug.SetGCPercent(percent)
	}, 0)
}
