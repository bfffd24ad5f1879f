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
	firstCollection = 44 << 20
	tightGrowth     = 12 << 20
	largeHeap       = 80 << 20 // what is above it may double

	runtimeMinimumHeap = 4 << 20 // at GOGC=100; it scales with the percentage
)

// tuneCollector leaves the collector alone if the user has set GOGC or GOMEMLIMIT.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		setGrowth()
	}
}

// setGrowth runs again after each collection.
func setGrowth() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	growth := max(firstCollection-live, tightGrowth+max(0, live-largeHeap))
	debug.SetGCPercent(int(100 * growth / max(live, runtimeMinimumHeap)))
	runtime.AddCleanup(new(*int), func(struct{}) { setGrowth() }, struct{}{})
}
