package main

import (
	"runtime"
	"syscall"
)

// preferHugePages asks the kernel to back the next size bytes of the heap with huge pages, since faults
// on small ones take a quarter of a lint's time. The advice stays with the addresses once the block is
// collected. Pages that are never used cost nothing.
func preferHugePages(size uint64) {
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) != nil {
		return
	}
	// The kernel refuses a block that it could never back, and Go would then end the program.
	size = min(size, uint64(machine.Totalram)*uint64(machine.Unit)/8) //nolint:unconvert // its width depends on the architecture
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE)    // a kernel may decline
	runtime.GC()
}
