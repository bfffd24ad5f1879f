package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Most of what a lint allocates lives to its end, so early collections free little, and a heap that
// doubles is mostly waste. These values trade CPU time against a peak near llvm-tblgen's, whose own
// grows much faster than ours on the largest backends.
const (
	firstCollection = 40 << 20
	tightGrowth     = 14 << 20
	largeHeap       = 88 << 20

	runtimeMinimumHeap = 4 << 20 // at GOGC=100; it scales with the percentage
)

// tuneCollector leaves the collector alone if the user has set GOGC or GOMEMLIMIT.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(percentFor(0))
	// It polls because a finalizer runs too long after its collection.
	go func() {
		sample, live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0)
		for range time.Tick(5 * time.Millisecond) {
			if metrics.Read(sample); sample[0].Value.Uint64() != live {
				live = sample[0].Value.Uint64()
				debug.SetGCPercent(percentFor(int64(live)))
			}
		}
	}()
}

func percentFor(live int64) int {
	growth := max(firstCollection-live, tightGrowth)
	if live > largeHeap {
		growth = live / 2
	}
	return int(100 * growth / max(live, runtimeMinimumHeap))
}
