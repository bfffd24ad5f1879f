package lowering

import (
	"slices"
	"strings"

	"backendlint/model/arch"
	"backendlint/model/flow"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// libcalls is what RuntimeLibcalls.td provides for one architecture, by the names of RTLIB.
type libcalls struct {
	set      *tdscan.Set // nil in an LLVM that sets them in C++
	provided map[string]flow.Answer
	// library says whether any SystemRuntimeLibrary is for the architecture.
	library flow.Answer
}

// HasLibcall reports whether a libcall, such as SDIV_I32, is set.
func (t *Target) HasLibcall(name string) flow.Answer {
	for _, call := range slices.Backward(slices.Concat(t.Actions().Calls("setLibcallName"), t.Actions().Calls("setLibcallImpl"))) {
		if value := call.Arg(1).One(); call.Arg(0).One().Is("RTLIB", name) {
			if isUnset := value.Kind == flow.Int && value.Int == 0 || value.Is("RTLIB", "Unsupported"); !call.When.IsSure() && isUnset {
				return flow.Maybe
			} else if call.When.IsSure() {
				return flow.If(!isUnset)
			}
		}
	}
	table, answer := t.libcallsOf(t.Arch), flow.Yes
	switch {
	case strings.Contains(name, "DIVREM") || strings.HasSuffix(name, "_I128") && t.Pointer().Bits() < 64:
		answer = table.provided[name]
	case table.set == nil || table.set.Record(name) == nil:
	case table.library == flow.Maybe:
		answer = max(flow.Maybe, table.provided[name])
	default:
		answer = table.provided[name]
	}
	if answer != flow.Yes && len(usesOf(t.Backend, "RTLIB", name)) > 0 {
		return flow.Yes // its own code sets it
	}
	if answer == flow.No && table.library == flow.No && len(t.program.CallsOf("setLibcallImpl")) > 0 {
		return flow.Maybe
	}
	return answer
}

// HasRuntimeLibrary reports whether the architecture has any libcalls at all.
func (t *Target) HasRuntimeLibrary() bool {
	table := t.libcallsOf(t.Arch)
	return table.set == nil || table.library != flow.No
}

func (f *Family) libcallsOf(a *arch.Arch) *libcalls {
	if f.libcalls[a] != nil {
		return f.libcalls[a]
	}
	table := &libcalls{provided: map[string]flow.Answer{}}
	f.libcalls[a] = table
	libraries, err := arch.SystemLibraries(f.Backend)
	if len(libraries) == 0 || err != nil || a == nil || a.Triple == nil || !a.Triple.Has(a.Name) {
		return table
	}
	table.set, _ = td.OfLLVM(f.Backend.LLVM, arch.LibcallsRoot)
	holds := func(record *tdscan.Record, field string) flow.Answer {
		predicate, _ := record.Def(field)
		if condition, state := predicate.Text("Cond"); state == tdscan.Present && strings.TrimSpace(condition) == "" {
			return flow.Yes
		} else if truth, known := a.Triple.Holds(a.Name, condition); known {
			return flow.If(truth)
		}
		return flow.Maybe
	}
	for _, library := range libraries {
		if applies := holds(library, "TriplePred"); applies != flow.No {
			table.library = max(table.library, applies)
			for impl, available := range implsIn(library.Field("MemberList"), holds) {
				if provides, _ := impl.Def("Provides"); provides != nil {
					table.provided[provides.Name()] = max(table.provided[provides.Name()], min(applies, available))
				}
			}
		}
	}
	return table
}

// implsIn evaluates a set of RuntimeLibcallImpl records, and says whether each is available.
func implsIn(value tdscan.Value, holds func(*tdscan.Record, string) flow.Answer) map[*tdscan.Record]flow.Answer {
	impls := map[*tdscan.Record]flow.Answer{}
	var add func(value tdscan.Value, available flow.Answer)
	add = func(value tdscan.Value, available flow.Answer) {
		record, _ := value.Def()
		list, _ := value.List()
		operator, _, args := value.Split()
		switch {
		case available == flow.No:
		case record.IsA("LibcallImpls"):
			add(record.Field("MemberList"), min(available, holds(record, "AvailabilityPredicate")))
		case record != nil:
			impls[record] = max(impls[record], available)
		case operator != nil && operator.Name() == "sub" && args.Len() > 0:
			kept := implsIn(args.At(0).Value, holds)
			for i := 1; i < args.Len(); i++ {
				for impl := range implsIn(args.At(i).Value, holds) {
					delete(kept, impl)
				}
			}
			for impl, own := range kept {
				impls[impl] = max(impls[impl], min(own, available))
			}
		default:
			for i := range args.Len() {
				list = append(list, args.At(i).Value)
			}
			for _, element := range list {
				add(element, available)
			}
		}
	}
	add(value, flow.Yes)
	return impls
}
