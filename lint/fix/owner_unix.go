//go:build unix

package fix

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives path the owner of like. Only root can give a file away; others may keep its group.
func keepOwner(path string, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, -1, int(stat.Gid))
		_ = os.Chown(path, int(stat.Uid), -1)
	}
}
