package generated

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/diag"
	"backendlint/tdscan"
)

// selector checks what the patterns name: functions, opcodes and the subtarget's getters.
func (n *needs) selector() {
	units, requests := n.compiled(dagISel, "")
	for i, request := range requests {
		decl := request.From.DeclAt(request.Span)
		if units[i].open || decl == nil || decl.Kind != cppscan.ClassDecl {
			continue
		}
		missing := map[*tdscan.Record]Need{}
		like := Need{Host: decl.Class(), Request: request}
		n.complexPatterns(like, missing)
		n.opcodes(like, missing)
		n.predicates(like, missing)
		if maps.DeleteFunc(missing, func(record *tdscan.Record, _ Need) bool { return !n.mayBeUsed(record) }); len(missing) > 0 {
			n.searchPatterns(request, missing)
		}
	}
}

func (n *needs) complexPatterns(need Need, missing map[*tdscan.Record]Need) {
	need.Kind, need.Field = Method, "SelectFunc"
	for _, pattern := range n.Own("ComplexPattern") {
		if need.Name, need.Record = text(pattern, need.Field), pattern; n.lacks(need.Host, leadingName(need.Name)) {
			missing[pattern] = need
		}
	}
}

func (n *needs) opcodes(need Need, missing map[*tdscan.Record]Need) {
	need.Kind, need.Field, need.Host = Opcode, "Opcode", nil
	for _, node := range n.Own("SDNode") {
		need.Name, need.Record = text(node, need.Field), node
		scope, name, _ := strings.Cut(strings.TrimPrefix(need.Name, "llvm::"), "::")
		if name == "" || name != leadingName(name) || slices.ContainsFunc(n.model.Targets, func(t *Target) bool { return t.familyOf(scope, name) == nodes }) {
			continue
		}
		if s := n.model.scopeOf(scope); !s.isOpen && !s.words[name] && !n.model.mayBeSpliced(name) && !n.isLLVMs(scope, name) {
			missing[node] = need
		}
	}
}

// isLLVMs spares the search of the headers for a namespace that the backend has to itself.
func (n *needs) isLLVMs(scope, name string) bool {
	return !n.model.declaresScope(scope) && n.model.llvmMayDeclare(scope, name)
}

var subtargetCall = regexp.MustCompile(`(?:^|[^\w.>])Subtarget->(\w+)\(`)

// predicates checks the calls on the selector's Subtarget in the conditions of predicates.
func (n *needs) predicates(like Need, missing map[*tdscan.Record]Need) {
	subtarget, isDeclared := n.model.subtargetOf(like.Host)
	getters := n.generatedGetters(subtarget)
	for _, predicate := range n.Own("Predicate") {
		condition := text(predicate, "CondString")
		if !strings.Contains(condition, "Subtarget->") {
			continue
		}
		for _, call := range subtargetCall.FindAllStringSubmatch(condition, -1) {
			need := like
			need.Record, need.Field = predicate, "CondString"
			switch {
			case !isDeclared && n.lacks(like.Host, "Subtarget"):
				need.Name, need.Kind = "Subtarget", Field
			case subtarget != nil && getters[call[1]] == "" && n.lacks(subtarget, call[1]):
				need.Name, need.Kind, need.Host = call[1], Method, subtarget
			default:
				continue
			}
			missing[predicate] = need
		}
	}
}

// subtargetOf returns the class of a selector's member Subtarget, if it is the backend's, and whether there is such a member.
func (m *Model) subtargetOf(selector *cppscan.Class) (*cppscan.Class, bool) {
	member := m.code.Member(selector.Name, "Subtarget")
	if member == nil {
		return nil, false
	}
	for word := range member.File.Words(member.Span.Before().To(member.NameSpan.Before())) {
		if class := m.code.Class(word.Text()); class != nil {
			return class, true
		}
	}
	return nil, true
}

// searchPatterns checks each missing name whose record some pattern that is emitted has.
func (n *needs) searchPatterns(request Request, missing map[*tdscan.Record]Need) {
	search := patternSearch{missing: missing, fragments: map[*tdscan.Record]*matched{}}
	for _, user := range n.readBy(request, slices.Concat(n.own(instructions), n.Own("Pattern"))) {
		trees, _ := user.List("Pattern")
		if user.IsA("Pattern") {
			trees = []tdscan.Value{user.Field("PatternToMatch")}
		}
		var found matched
		for _, tree := range trees {
			search.value(tree, &found)
		}
		if len(trees) == 0 || found.isDropped {
			continue
		}
		predicates, _ := user.Defs("Predicates")
		for _, record := range slices.Concat(found.records, predicates) {
			if need, ok := missing[record]; ok {
				need.User = user
				n.checkInPattern(need)
				delete(missing, record)
			}
		}
		if len(missing) == 0 {
			return
		}
	}
}

func (n *needs) checkInPattern(need Need) {
	if need.Kind != Opcode {
		n.check(need)
		return
	}
	// An opcode that C++ uses too is reported there.
	scope, name, _ := strings.Cut(need.Name, "::")
	if slices.ContainsFunc(n.model.Names().Undefined, func(u *Undefined) bool { return u.Scope == scope && u.Name == name }) {
		return
	}
	if nearest, ok := diag.Nearest(name, maps.Keys(n.model.scopeOf(scope).words)); ok {
		need.Nearest = scope + "::" + nearest
	} else if n.model.scopeOf(n.nodeScope()).words[name] || len(n.nodes()) > 0 && !strings.HasPrefix(scope, "ISD") {
		need.Nearest = n.nodeScope() + "::" + name
	}
	n.add(&need)
}

// patternSearch finds some records in patterns, and in the fragments that they use.
type patternSearch struct {
	missing   map[*tdscan.Record]Need
	fragments map[*tdscan.Record]*matched
}

type matched struct {
	records []*tdscan.Record
	// isDropped says that the pattern is not emitted, for a null_frag, or that this is not known.
	isDropped bool
}

func (s patternSearch) value(v tdscan.Value, found *matched) {
	if record, state := v.Def(); state == tdscan.Present {
		s.record(record, found)
	} else if operator, _, args := v.Split(); args.OfDag() {
		s.record(operator, found)
		for i := range args.Len() {
			s.value(args.At(i).Value, found)
		}
	} else if v.State() == tdscan.NotKnown {
		found.isDropped = true
	}
}

func (s patternSearch) record(record *tdscan.Record, found *matched) {
	if _, ok := s.missing[record]; ok {
		found.records = append(found.records, record)
	}
	if record == nil || record.Name() == "null_frag" {
		found.isDropped = true
	} else if record.IsA("PatFrag") || record.IsA("PatFrags") {
		inner := s.fragment(record)
		found.records, found.isDropped = append(found.records, inner.records...), found.isDropped || inner.isDropped
	}
}

func (s patternSearch) fragment(record *tdscan.Record) *matched {
	if s.fragments[record] == nil {
		inner := &matched{}
		s.fragments[record] = inner
		alternatives, state := record.List("Fragments")
		if state == tdscan.Absent {
			alternatives = []tdscan.Value{record.Field("Fragment")}
		}
		for _, alternative := range alternatives {
			s.value(alternative, inner)
		}
		inner.isDropped = inner.isDropped || len(alternatives) == 0
	}
	return s.fragments[record]
}
