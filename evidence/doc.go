// Package evidence stands apart from the product. Its sub-packages hold backendlint to the real
// toolchain and to real backends, and time it.
package evidence
