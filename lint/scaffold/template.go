// Package scaffold holds the reference backend, from which new backends start.
package scaffold

import "embed"

// Template holds the reference backend in the folder MyISA. Its name is spelt
// only MyISA, myisa and MYISA, so that plain replacement renames it.
//
//go:embed MyISA
var Template embed.FS

// Project holds, in the folder project, what builds and runs the backend against an installed LLVM.
//
//go:embed project
var Project embed.FS

// DataLayout is the layout that the reference backend expects of Triple::computeDataLayout.
const DataLayout = "e-m:e-p:32:32-i64:32-f64:32-a:0:32-n32-S32"
