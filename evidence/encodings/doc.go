// Package encodings compares the masks and values of package encoding with the real llvm-mc, on LLVM 22's own backends:
//
//	BACKENDLINT_CORPUS=DIR go test ./evidence/encodings -v
//
// For each sampled instruction it makes words with random operands, and some with one fixed bit flipped. llvm-mc disassembles
// them, and prints the name and the encoding of each instruction that it finds. Every such encoding must have our value under
// our mask. The share of samples that come back as themselves shows that the masks are not too small.
package encodings
