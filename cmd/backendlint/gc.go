package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Most of what a lint allocates lives to its end, so early collections free little, and a heap that
// doubles is mostly waste. These values trade CPU time against a peak near llvm-tblgen's, whose own
// grows much faster than ours on the largest backends.
const (
	ballastSize  = 64 << 20
	tightPercent = 25
	largeHeap    = 200 << 20
	loosePercent = 50
)

// ballast counts as live, and so keeps collections apart while the heap is small. It is never
// touched, so it takes no memory.
var ballast []byte

// tuneCollector leaves the collector alone if the user has set GOGC or GOMEMLIMIT.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(tightPercent)
		ballast = make([]byte, ballastSize)
		relaxWhenLarge()
	}
}

// relaxWhenLarge looks at the heap again after each collection.
func relaxWhenLarge() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	if metrics.Read(live); live[0].Value.Uint64() > uint64(len(ballast)+largeHeap) {
		debug.SetGCPercent(loosePercent)
	} else {
		runtime.AddCleanup(new(*int), func(struct{}) { relaxWhenLarge() }, struct{}{})
	}
}
