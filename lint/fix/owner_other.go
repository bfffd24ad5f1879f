//go:build !unix

package fix

import "io/fs"

func keepOwner(string, fs.FileInfo) {}
