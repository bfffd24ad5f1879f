package main

import (
	"runtime"
	"syscall"
)

// preferHugePages asks the kernel to back the next size bytes of the heap with huge pages, since faults
// on small ones take a quarter of a lint's time. The advice stays with the addresses once the block is
// collected. Pages that are never used cost nothing.
func preferHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // a kernel may decline
	runtime.GC()
}
