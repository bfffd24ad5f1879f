package tdscan

import (
	"hash/maphash"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// evaluator is the state of one root. It works in two stages. Binding turns the syntax of a class,
// def or multiclass into typed expressions, once: at once for the user's files, which checks them,
// and on first use for LLVM's. Evaluation runs those expressions in frames.
type evaluator struct {
	cache   *Cache
	options Options
	dialect dialect

	// Fixed once Load returns.
	files        []*source.File
	userFiles    map[*source.File]bool
	records      []*Record // those made by def, in order
	defs         map[string]*Record
	classes      []*Class
	classByName  map[string]*Class
	problems     []Problem
	unknowns     []Unknown
	overflows    []*Overflow
	operatorUses []OperatorUse
	incomplete   bool
	loaded       bool

	deferred      []*source.File
	deferredStems func() map[string]bool
	needsAll      bool // the deferred files are needed after all

	recent [1024]atomic.Pointer[symbol] // fields that were asked for, by a hash of their names

	mu        sync.Mutex // guards the rest, and all that is computed on demand
	symbols   map[string]*symbol
	openBlock *block             // for records of no class
	listed    map[string]*Record // the anonymous records whose names were asked for
	instances map[uint64]*Record
	inline    []*Record // instances, in order of creation
	derived   map[*Class][]*Record
	descents  []descent
	computed  map[*body][]*symbol
	declared  map[*body][]*setter
	bitsTypes map[int]*typ
	integers  map[int64]*constant
	regexps   map[string]*regexp.Regexp
	seed      maphash.Seed
	top       *frame
	defsets   []*defset
	lastScope *scope // shared by the bodies that stand in it
	anonymous int
	clock     int  // how many records a statement that runs now can see
	running   bool // statements are still being run

	// The frames in which fields are computed last for one request. Only the fields are kept.
	framed        []*Record
	scratchFrames scratch[frame]
	scratchValues scratch[value]

	stack    []value
	patches  []patch
	underway []cell // the outermost field that is being computed, and all that were computed for it
	pending  []expr // the parts of the dags and lists that are being bound

	steps, depth int
	cycles       int  // counts the fields that were read while being computed
	ranAway      bool // some recursion has met its limit
	halted       *unknown

	culprit          syntax.Node // the user's statement that is being evaluated
	symbolic         *Record     // its fields are left as references
	misplacedInclude source.Span // the first that stands inside a statement
	quiet            int         // above 0 while evaluating what llvm-tblgen would not
	blind            *unknown    // set once any name may be defined in text that we lack
	lost             []string    // parts of the names that failed statements would have defined
	reported         map[problemKey]bool
	suggested        map[string]bool
	used             map[string]bool
	abandoned        map[syntax.Node]bool

	recordSlab slab[Record]
	bodySlab   slab[body]
	boundSlab  slab[boundBody]
	frameSlab  slab[frame]
	callSlab   slab[call]
	valueSlab  slab[value]
	exprSlab   slab[expr]
	blockSlab  slab[block]
	columnSlab slab[column]
}

func newEvaluator(cache *Cache, options Options) *evaluator {
	e := &evaluator{
		cache: cache, options: options, seed: maphash.MakeSeed(), top: &frame{owner: &owner{}},
		userFiles: map[*source.File]bool{}, symbols: map[string]*symbol{}, instances: map[uint64]*Record{}, listed: map[string]*Record{},
		classByName: map[string]*Class{}, derived: map[*Class][]*Record{}, computed: map[*body][]*symbol{}, declared: map[*body][]*setter{},
		bitsTypes: map[int]*typ{}, integers: map[int64]*constant{}, regexps: map[string]*regexp.Regexp{},
		reported: map[problemKey]bool{}, suggested: map[string]bool{}, used: map[string]bool{}, abandoned: map[syntax.Node]bool{},
	}
	e.deferredStems = sync.OnceValue(e.findDeferredStems)
	return e
}

// lock starts a request from outside, with a full allowance of steps.
func (e *evaluator) lock() {
	e.mu.Lock()
	e.steps = 0
	e.dropFrames()
}

// slab allocates many small things that live as long as the evaluator.
type slab[T any] struct{ free []T }

func (s *slab[T]) take(count int) []T {
	const chunk = 256
	if count > len(s.free) {
		if count > chunk/4 {
			return make([]T, count)
		}
		s.free = slices.Grow([]T(nil), chunk)
		s.free = s.free[:cap(s.free)] // all that the allocator rounds it up to
	}
	taken := s.free[:count:count]
	s.free = s.free[count:]
	return taken
}

func (s *slab[T]) new() *T { return &s.take(1)[0] }

// scratch is a slab whose first things are used again after each reset.
type scratch[T any] struct {
	reused [1024]T
	used   int
	excess slab[T]
}

func (s *scratch[T]) take(count int) []T {
	if s.used+count > len(s.reused) {
		return s.excess.take(count)
	}
	s.used += count
	return s.reused[s.used-count : s.used : s.used]
}

func (s *scratch[T]) reset() {
	clear(s.reused[:s.used])
	s.used, s.excess.free = 0, nil
}
