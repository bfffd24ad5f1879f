package cppscan

import (
	"hash/maphash"
	"sync"
)

// Names yields the names that a declaration adds to the scope around it.
func (d *Decl) Names(yield func(string) bool) {
	if d.Kind == MacroDecl || d.Kind == OtherDecl || d.Name != "" && !yield(d.Name) {
		return
	}
	for _, name := range d.OtherNames {
		if !yield(name) {
			return
		}
	}
	for i := 0; i < len(d.Enumerators) && !d.Is(Scoped); i++ {
		if !yield(d.Enumerators[i]) {
			return
		}
	}
}

// memberIndex lists the names of a file's class members. Headers have very many, and few are asked
// for, so a search of their hashes costs less than a map would.
type memberIndex struct {
	once   sync.Once
	hashes []uint64
	decls  []*Decl
}

var nameSeed = maphash.MakeSeed()

// Members returns the members and friends called name of every class in the file.
func (f *File) Members(name string) []*Decl {
	index := &f.members
	index.once.Do(func() {
		index.hashes, index.decls = make([]uint64, 0, len(f.Decls)), make([]*Decl, 0, len(f.Decls))
		for _, decl := range f.Decls {
			for name := range decl.Names {
				if decl.Parent != nil {
					index.hashes, index.decls = append(index.hashes, maphash.String(nameSeed, name)), append(index.decls, decl)
				}
			}
		}
	})
	var found []*Decl
	wanted := maphash.String(nameSeed, name)
	for i, hash := range index.hashes {
		if hash == wanted {
			found = append(found, index.decls[i])
		}
	}
	return found
}
