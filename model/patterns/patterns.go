// Package patterns holds every selection pattern of a backend as trees, with fragments expanded
// and types inferred as llvm-tblgen infers them.
package patterns

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"backendlint/model"
	"backendlint/model/features"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// Pattern is the Pattern field of an instruction, or a Pat.
type Pattern struct {
	Record *tdscan.Record
	IsPat  bool
	// Sources are the trees that it matches: more than one if a PatFrags has alternatives.
	// They are without the `set` of an instruction's pattern.
	Sources []*Node
	// Result is what replaces a source. It may be nil unless IsSound.
	Result *Node
	// IsSound says that it was read whole, and that llvm-tblgen accepts it. Only then are its types complete.
	IsSound bool
	// Dropped says why llvm-tblgen leaves it out of the selector, with no error; it is empty if it does not.
	Dropped DropReason
}

// DropReason is why a sound pattern is not in the selector.
type DropReason uint8

// The reasons.
const (
	ConstantOnTheLeft DropReason = iota + 1 // of a commutative node, where LLVM never leaves one
	Typeless                                // nothing constrains the type of some node
)

// Field names the field that holds the source.
func (p *Pattern) Field() string {
	if p.IsPat {
		return "PatternToMatch"
	}
	return "Pattern"
}

// Instruction returns the instruction whose pattern it is, or that a Pat has at the top of its result; or nil.
func (p *Pattern) Instruction() *tdscan.Record {
	switch {
	case !p.IsPat:
		return p.Record
	case p.Result != nil && p.Result.Kind == Instruction:
		return p.Result.Record
	}
	return nil
}

// Predicates returns the Predicate records that must hold for the pattern to apply.
func (p *Pattern) Predicates() []*tdscan.Record {
	predicates, _ := p.Record.Defs("Predicates")
	return predicates
}

// Match is one source of a pattern.
type Match struct {
	*Pattern
	Source *Node
}

// Set is the patterns of one root. It is safe for concurrent use.
type Set struct {
	Root *td.Root
	// All has the patterns of instructions first. Those that null_frag turns off are not in it.
	All []*Pattern
	// Faults are those of the patterns and of the backend's fragments.
	Faults []*Fault
	// ComplexPatterns are those that some source has.
	ComplexPatterns []*tdscan.Record
	// Modes are the HwMode records, DefaultMode first. That is nil in an LLVM which has none.
	Modes []*tdscan.Record
	// Doubt is an unknown if a pattern may be missing from All.
	Doubt error
	// Unread is an unknown if a pattern could not be read, and has no Fault for that.
	Unread error

	rooted  map[string][]Match
	holding map[string][]Match
	held    map[string]bool
}

// Rooted returns the sources that can select a node, by its opcode as an SDNode writes it: "ISD::ADD".
func (s *Set) Rooted(opcode string) []Match { return s.rooted[opcode] }

// Holds reports whether some source has an opcode, at its root or further down.
func (s *Set) Holds(opcode string) bool { return s.held[opcode] || len(s.rooted[opcode]) > 0 }

// Holding returns the sources that have one of the backend's own opcodes, at their root or further down.
func (s *Set) Holding(opcode string) []Match { return s.holding[opcode] }

// SDNode returns the first record for an opcode, or nil.
func (s *Set) SDNode(opcode string) *tdscan.Record {
	for _, node := range s.Root.Derived("SDNode") {
		if text(node, "Opcode") == opcode {
			return node
		}
	}
	return nil
}

// Of reads the patterns of one of the backend's roots, once.
func Of(b *model.Backend, root *td.Root) *Set { return setOf(b, root) }

var setOf = td.PerRoot(read)

// reader reads the patterns of one root.
type reader struct {
	*universe
	arena
	state
	root *td.Root
	llvm *model.LLVM

	operators      map[*tdscan.Record]*Operator
	operandClasses map[*tdscan.Record]*operandClass
	classMembers   map[*tdscan.Record][]string
	lacksMembers   bool
	literal, lone  *Operator
	other, int32   *TypeSet
	faults         []*Fault

	stack, scratch, inputs []*Node
	changed                bool // some type was narrowed
}

// state is where the reader is, and how it has fared there.
type state struct {
	record               *tdscan.Record
	field                string
	inResult, inFragment bool

	fault              *Fault
	isLost, isDisabled bool
	hasPointer         bool // something in the pattern is an iPTR
	hasLetPass         bool // a contradiction, after which the types mean nothing
}

func read(b *model.Backend, root *td.Root) *Set {
	r := &reader{
		universe: newUniverse(root.Set), root: root, llvm: b.LLVM,
		operators: map[*tdscan.Record]*Operator{}, operandClasses: map[*tdscan.Record]*operandClass{},
		literal: &Operator{Kind: Literal, Parts: 1}, lone: &Operator{Kind: Untyped, name: "?", Parts: 1},
	}
	r.other, r.int32 = r.named("OtherVT"), r.named("i32")
	s := &Set{Root: root, Modes: r.modes, rooted: map[string][]Match{}, holding: map[string][]Match{}, held: map[string]bool{}}
	for _, inst := range root.Instructions() {
		r.state = state{record: inst.Record, field: "Pattern"}
		if values, known := inst.List("Pattern"); known == tdscan.NotKnown {
			s.lose(inst.Record)
		} else if len(values) > 0 && !slices.ContainsFunc(values, hasNullFrag) {
			p := &Pattern{Record: inst.Record}
			r.readOwnPattern(p, values)
			r.finish(s, p)
		}
	}
	for _, record := range root.Derived("Pattern") {
		r.state = state{record: record, field: "PatternToMatch"}
		p := &Pattern{Record: record, IsPat: true}
		if record.Field("PatternToMatch").State() == tdscan.NotKnown {
			s.lose(record)
		} else if r.readPat(p); !r.isDisabled {
			r.finish(s, p)
		}
	}
	for _, record := range slices.Concat(root.Own("PatFrags"), root.Own("PatFrag")) {
		r.operator(record)
	}
	if s.Faults = r.faults; len(root.Spoiling()) > 0 && !root.LacksOnlyIntrinsics() {
		s.Doubt = &model.UnknownError{Why: "patterns may be lost to a mistake: " + root.Spoiling()[0].Message, Enable: "correct that first"}
	}
	s.Doubt = cmp.Or(s.Doubt, root.Incomplete())
	return s
}

// lose notes a record whose pattern could not be evaluated.
func (s *Set) lose(record *tdscan.Record) {
	if s.Unread = cmp.Or(s.Unread, unread(record)); !s.Root.LacksOnlyIntrinsics() {
		s.Doubt = cmp.Or(s.Doubt, unread(record))
	}
}

func unread(record *tdscan.Record) error {
	return model.Unknownf("%s could not be evaluated", place(record))
}

func place(record *tdscan.Record) string {
	return "a pattern in " + filepath.Base(record.Span().File.Path)
}

func (r *reader) readPat(p *Pattern) {
	p.Sources = r.trees(p.Record.Field("PatternToMatch"))
	if r.isDisabled {
		return
	}
	values, known := p.Record.List("ResultInstrs")
	if r.isDisabled = known == tdscan.Present && len(values) == 0; len(values) != 1 {
		if len(values) > 1 {
			r.malformed("", "Cannot handle instructions producing instructions with temporaries yet!", "nest them in one tree",
				"lists several results")
		}
		r.giveUp()
		return
	}
	r.field, r.inResult = "ResultInstrs", true
	if results := r.trees(values[0]); len(results) == 1 && !r.isDisabled {
		p.Result = results[0]
	} else if len(results) > 1 && !r.isDisabled {
		r.malformed("", "Cannot use multi-alternative fragments in result pattern!", "write one Pat for each", "has several results")
	} else {
		r.giveUp()
	}
	r.field, r.inResult = "PatternToMatch", false
	if !r.stopped() && len(p.Sources) > 0 {
		r.checkNames(p)
	}
}

// checkNames holds the names of a Pat's result to those of its source.
func (r *reader) checkNames(p *Pattern) {
	r.scratch = namedNodes(r.scratch[:0], []*Node{p.Result})
	for _, source := range p.Sources {
		var dead []string
		r.inputs = namedNodes(r.inputs[:0], []*Node{source})
		for i, n := range r.inputs {
			if indexOfName(r.scratch, n.Name) < 0 && indexOfName(r.inputs, n.Name) == i && indexOfName(r.inputs[i+1:], n.Name) < 0 {
				dead = append(dead, n.Name)
			}
		}
		for _, n := range r.scratch {
			if indexOfName(r.inputs, n.Name) < 0 {
				r.field = "ResultInstrs"
				r.wrongName(n.Name, "has $… in its result, but not in its source", "Node in output pattern but not input pattern",
					"bind it in the source", dead)
			}
		}
		if len(dead) > 0 {
			r.wrongName(dead[0], "binds $…, which its result does not use", "Pattern has dead named input: $…",
				"use $… in the result, or drop the name", nil)
		}
	}
}

// wrongName puts the name in place of each "…".
func (r *reader) wrongName(name, message, tblgen, help string, spare []string) {
	fill := strings.NewReplacer("…", name).Replace
	r.refuse(Fault{Kind: WrongName, Word: "$" + name, Message: fill(message), Tblgen: fill(tblgen), Help: fill(help), Spare: spare})
}

// finish infers the types of a pattern, and adds it to the set.
func (r *reader) finish(s *Set, p *Pattern) {
	if !r.stopped() && len(p.Sources) > 0 {
		if p.Result = r.inferPattern(p.Sources, p.Result); r.fault != nil && r.fault.Kind == WrongType && r.mayBeTolerated(p) {
			r.fault, r.isLost = nil, true
		}
	}
	for _, source := range p.Sources {
		if source.Kind != ComplexPattern {
			continue
		}
		if roots, state := source.Record.Defs("RootNodes"); state == tdscan.Present && len(roots) == 0 {
			r.malformed(source.name, "ComplexPattern at root must specify list of opcodes it could match",
				"list the nodes that it may match in its definition",
				"has %s at its root, which lists no root nodes", source.name)
		}
	}
	if !r.stopped() && p.Result != nil && p.Record.InUser() {
		r.checkTrees(p)
	}
	if p.IsSound = !r.stopped(); r.fault != nil {
		r.faults = append(r.faults, r.fault)
	} else if r.isLost {
		s.Unread = cmp.Or(s.Unread, unread(p.Record))
	}
	if len(p.Sources) == 0 {
		if !p.IsSound {
			s.Doubt = cmp.Or(s.Doubt, unread(p.Record))
		}
		return
	}
	s.All = append(s.All, p)
	if p.IsSound {
		p.dropUnmatchable()
	}
	for _, source := range p.Sources {
		if p.Dropped == 0 {
			s.index(Match{p, source})
		}
	}
}

// mayBeTolerated reports whether a pattern has addresses or ComplexPatterns, and this is one of the
// older llvm-tblgens, which type those more loosely.
func (r *reader) mayBeTolerated(p *Pattern) bool {
	isLoose := func(n *Node) bool {
		return n.Kind == ComplexPattern || n.Kind == SDNode && len(n.Children) == 0 && len(n.constraints) > 0 &&
			n.constraints[0].types == r.pointers
	}
	if !slices.ContainsFunc(p.Sources, func(source *Node) bool { return source.Find(isLoose) != nil }) {
		return false
	}
	message := "ComplexPatterns only produce one result!" // an assertion, which a built program lacks
	if r.llvm.Installed {
		message = emptyTypeSet
	}
	isStrict, _ := features.TableGenOf(r.llvm).HasMessage(message)
	return !isStrict
}

// dropUnmatchable takes out the sources that llvm-tblgen passes over, unless that would be all of them.
func (p *Pattern) dropUnmatchable() {
	var reason DropReason
	isDropped := func(source *Node) bool {
		switch {
		case source.Find(isTypeless) != nil || p.Result.Find(isTypeless) != nil:
			reason = Typeless
		case source.Find(HasConstantOnTheLeft) != nil:
			reason = ConstantOnTheLeft
		default:
			return false
		}
		return true
	}
	if slices.ContainsFunc(p.Sources, func(source *Node) bool { return !isDropped(source) }) {
		p.Sources = slices.DeleteFunc(p.Sources, isDropped)
	} else {
		p.Dropped = reason
	}
}

func isTypeless(n *Node) bool {
	for i := range n.resultCount() {
		if n.slot(i).types == nil {
			return true
		}
	}
	return false
}

// HasConstantOnTheLeft reports whether a commutative node has a constant operand that is not its last, and none that is.
func HasConstantOnTheLeft(n *Node) bool {
	isConstant := func(n *Node) bool {
		return n.Kind == Literal || n.name == "imm" || n.name == "immAllOnesV" || n.name == "immAllZerosV"
	}
	last := len(n.Children) - 1
	return n.commutes && last > 0 && !isConstant(n.Children[last]) && slices.ContainsFunc(n.Children[:last], isConstant)
}

func (s *Set) index(m Match) {
	switch m.Source.Kind {
	case SDNode:
		s.rooted[m.Source.Opcode] = append(s.rooted[m.Source.Opcode], m)
	case Literal:
		s.rooted["ISD::Constant"] = append(s.rooted["ISD::Constant"], m)
	case ComplexPattern:
		roots, _ := m.Source.Record.Defs("RootNodes")
		for _, root := range roots {
			opcode := text(root, "Opcode")
			s.rooted[opcode] = append(s.rooted[opcode], m)
		}
	}
	m.Source.each(func(n *Node) bool {
		if n.Kind == SDNode && !n.isHeld {
			s.held[n.Opcode], n.isHeld = true, true
		}
		if n.Kind == ComplexPattern && !n.isHeld {
			s.ComplexPatterns, n.isHeld = append(s.ComplexPatterns, n.Record), true
		}
		if n.Kind == SDNode && !strings.HasPrefix(n.Opcode, "ISD::") {
			s.holding[n.Opcode] = append(s.holding[n.Opcode], m)
		}
		return true
	})
}
