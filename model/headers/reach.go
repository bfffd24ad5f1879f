package headers

import (
	"path"
	"slices"
	"strings"
	"sync"

	"backendlint/cppscan"
	"backendlint/model"
	"backendlint/model/code"
)

// Reach is the part of LLVM's headers that a backend includes, directly or not. It grows as it is
// searched, so a name that is found early leaves the rest unread.
type Reach struct {
	*Library

	code   *code.Code
	byStem map[string][]string // the headers in the folders that the backend includes from
	mu     sync.Mutex
	loaded []*Header
	queues [4][]string // the first is read first
	queued map[string]bool
}

// ReachOf returns the headers that a backend includes, or an unknown if it has no LLVM.
func ReachOf(b *model.Backend) (*Reach, error) { return reachOf(b) }

var reachOf = model.PerBackend(func(b *model.Backend) (*Reach, error) {
	llvm, err := b.NeedLLVM()
	if err != nil {
		return nil, err
	}
	r := &Reach{Library: LibraryOf(llvm), code: code.Of(b), queued: map[string]bool{}, byStem: map[string][]string{}}
	var direct []string
	for _, file := range slices.Concat(r.code.Files, r.code.Fragments) {
		for _, include := range file.Includes {
			if IsLLVMs(include.Path) {
				direct = append(direct, include.Path)
			}
		}
	}
	for _, missing := range Of(b).Missing() {
		if missing.Now != "" && IsLLVMs(missing.Now) {
			direct = append(direct, missing.Now)
		}
	}
	var folders []string
	for _, name := range direct {
		if folder := path.Dir(name); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
			for _, neighbour := range r.list(folder, 0) {
				if path.Ext(neighbour) == ".h" {
					r.byStem[stem(neighbour)] = append(r.byStem[stem(neighbour)], neighbour)
				}
			}
		}
		r.enqueue(name, true)
	}
	return r, nil
})

// enqueue puts first the headers whose names the backend uses, as a class or as an #include. Those
// of the IR and its analyses come last: they are large, and backends use little of them.
func (r *Reach) enqueue(name string, direct bool) {
	if r.queued[name] {
		return
	}
	r.queued[name] = true
	rank := 1
	switch {
	case r.code.Mentions(stem(name)):
		rank = 0
	case direct:
	case strings.HasPrefix(name, "llvm/IR/") || strings.HasPrefix(name, "llvm/Analysis/") || strings.HasPrefix(name, "llvm/Transforms/"):
		rank = 3
	default:
		rank = 2
	}
	r.queues[rank] = append(r.queues[rank], name)
}

// through returns the loaded headers, at least count of them if there are that many.
func (r *Reach) through(count int) []*Header {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.loaded) < count {
		rank := slices.IndexFunc(r.queues[:], func(queue []string) bool { return len(queue) > 0 })
		if rank < 0 {
			break
		}
		header := r.Header(r.queues[rank][0])
		r.queues[rank] = r.queues[rank][1:]
		if header == nil {
			continue
		}
		r.loaded = append(r.loaded, header)
		for _, include := range header.Includes {
			if IsLLVMs(include.Text) {
				r.enqueue(include.Text, false)
			}
		}
	}
	return r.loaded
}

// Included yields the headers that the backend includes, always in the same order.
func (r *Reach) Included(yield func(*Header) bool) {
	var loaded []*Header
	for i := 0; ; i++ {
		if i == len(loaded) {
			if loaded = r.through(i + 1); i == len(loaded) {
				return
			}
		}
		if !yield(loaded[i]) {
			return
		}
	}
}

// Namesakes returns the headers called word.h in the folders that the backend includes from.
func (r *Reach) Namesakes(word string) []string { return r.byStem[word] }

// With yields the headers that have word in one of the roles: its likely homes, then the included ones.
func (r *Reach) With(word string, roles cppscan.Role) func(yield func(*Header) bool) {
	return func(yield func(*Header) bool) {
		key, homes := cppscan.KeyOf(word), r.likelyHomes(word)
		for _, name := range homes {
			if header := r.Header(name); header != nil && header.Has(key, roles) && !yield(header) {
				return
			}
		}
		for header := range r.Included {
			if header.Has(key, roles) && !slices.Contains(homes, header.Name) && !yield(header) {
				return
			}
		}
	}
}

// Anywhere is With that goes on through all of LLVM's headers. It may yield a header twice.
func (r *Reach) Anywhere(word string, roles cppscan.Role) func(yield func(*Header) bool) {
	return func(yield func(*Header) bool) {
		for header := range r.With(word, roles) {
			if !yield(header) {
				return
			}
		}
		key := cppscan.KeyOf(word)
		for header := range r.Containing(word) {
			if header.Has(key, roles) && !yield(header) {
				return
			}
		}
	}
}

// Decls yields the declarations that give word one of the roles, in the headers that With yields.
// It scans a likely home without skimming it.
func (r *Reach) Decls(word string, roles cppscan.Role) func(yield func(*cppscan.Decl) bool) {
	return func(yield func(*cppscan.Decl) bool) {
		each := func(name string) bool {
			file, err := code.LLVMFile(r.LLVM, r.Path(name))
			return err != nil || !slices.ContainsFunc(file.Named(word), func(decl *cppscan.Decl) bool { return !yield(decl) })
		}
		key, homes := cppscan.KeyOf(word), r.likelyHomes(word)
		for _, name := range homes {
			if !each(name) {
				return
			}
		}
		for header := range r.Included {
			if header.Has(key, roles) && !slices.Contains(homes, header.Name) && !each(header.Name) {
				return
			}
		}
	}
}

// Loaded returns the included headers that have been read so far. It is a short cut for a search
// whose answer does not depend on which header gives it.
func (r *Reach) Loaded() []*Header { return r.through(0) }
