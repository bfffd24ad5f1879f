// Package speed has the benchmarks of whole processes that docs/performance.md quotes.
// scripts/benchmark runs them.
package speed
