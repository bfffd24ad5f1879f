// Package upstream holds reproducers of the defects that backendlint finds in LLVM's own backends.
// Its test runs each with the installed LLVM, and wants a finding that is judged real for it.
//
// A reproducer is a file in testdata. Comment lines at its head say what to do:
//
//	; RUN: llc -mtriple=sparc -verify-machineinstrs
//	; RULE: trap-is-terminator
//	; SUBJECT: Sparc TA5
//	; SAYS: Non-terminator instruction after the first terminator
//
// The tool reads the file and writes to its standard output. SAYS is what it prints or emits because
// of the defect, with "…" for the parts that vary. SUBJECT is the backend and the finding's subject.
package upstream
