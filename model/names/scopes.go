package names

import (
	"path"
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/model/headers"
)

// maxBaseDepth bounds the search through base classes, which ends a cycle of names.
const maxBaseDepth = 8

// spelledOutIn names the .td file that spells out every name of a generated header of LLVM's.
var spelledOutIn = map[string]string{
	"llvm/CodeGen/GenVT.inc": "llvm/CodeGen/ValueTypes.td",
	"llvm/IR/Attributes.inc": "llvm/IR/Attributes.td",
}

// scope is one body of a class, enum or namespace of LLVM's.
type scope struct {
	header *headers.Header
	cppscan.Region
}

func isList(name string) bool { return path.Ext(name) != ".h" && path.Ext(name) != "" }

// listMayHold reports whether a .def or .inc file of LLVM's may declare name.
func (n *Names) listMayHold(list, name string, depth int) bool {
	header := n.reach.Header(list)
	if header == nil {
		records, known := spelledOutIn[list]
		if !known || name == strings.ToUpper(name) {
			return true
		}
		if header = n.reach.Header(records); header == nil {
			return true
		}
		return header.Has(cppscan.KeyOf(name), cppscan.Mentioned) || header.Has(cppscan.KeyOf("foreach"), cppscan.Mentioned) ||
			header.Has(cppscan.KeyOf("defm"), cppscan.Mentioned) || n.mayBeGenerated(name)
	}
	return depth == 0 || header.Has(cppscan.KeyOf(name), cppscan.Mentioned) ||
		slices.ContainsFunc(header.Stems(name), func(stem string) bool { return header.Has(cppscan.KeyOf(stem), cppscan.Mentioned) }) ||
		slices.ContainsFunc(header.Includes, func(include cppscan.Word) bool {
			return isList(include.Text) && n.listMayHold(n.beside(header, include.Text), name, depth-1)
		})
}

// beside resolves an #include of a header of LLVM's.
func (n *Names) beside(header *headers.Header, include string) string {
	if headers.IsLLVMs(include) {
		return include
	}
	return path.Join(path.Dir(header.Name), include)
}

// lacksMember reports whether LLVM has the scope, and name is in no body of it.
func (n *Names) lacksMember(ref cppscan.Reference) bool {
	owner, name := ref.Scope, ref.Name
	if n.mayHold(owner, name, false, maxBaseDepth) || n.isRecordScope(owner) || len(n.usesOf(ref)) == 0 {
		return false
	}
	// An alias in some class may stand for another scope of the same name.
	for range n.reach.With(owner, cppscan.Aliased) {
		for range n.reach.With(name, cppscan.Mentioned) {
			return false
		}
	}
	return !n.mayHold(owner, name, true, maxBaseDepth)
}

// isRecordScope reports whether a record may name the scope: as its Namespace, or as an enum.
// Records also name LLVM's own MVT and ISD, to which a backend adds nothing.
func (n *Names) isRecordScope(name string) bool {
	return name != "MVT" && name != "ISD" && n.isRecordName(name)
}

// mayHold reports whether a scope may have the member. A scope that is not found may have any.
func (n *Names) mayHold(owner, name string, everywhere bool, depth int) bool {
	if slices.ContainsFunc(n.bodies[owner], func(s scope) bool { return s.header.Holds(s.Region, name) }) {
		return true
	}
	if depth == 0 || len(n.bodies[owner]) == 0 && len(n.reach.Namesakes(owner)) == 0 && n.isRecordScope(owner) {
		return true
	}
	search := n.reach.With
	if everywhere {
		search = n.reach.Anywhere
	}
	found := false
	for header := range search(owner, cppscan.Defined|cppscan.Aliased) {
		if !found && !header.Has(cppscan.KeyOf(owner), cppscan.Defined) {
			return true
		}
		for _, region := range header.Regions {
			if region.Name != owner {
				continue
			}
			body := scope{header, region}
			if found = true; !slices.ContainsFunc(n.bodies[owner], func(s scope) bool { return s.header == header && s.Start == region.Start }) {
				n.bodies[owner] = append(n.bodies[owner], body)
			}
			if name == owner || n.bodyMayHold(body, name) || slices.ContainsFunc(region.Bases, func(base string) bool {
				return base != owner && (base == name || n.mayHold(base, name, everywhere && region.Namespace, depth-1))
			}) {
				return true
			}
		}
	}
	return !found
}

func (n *Names) bodyMayHold(body scope, name string) bool {
	header := body.header
	if header.Holds(body.Region, name) || header.Has(cppscan.KeyOf(name), cppscan.InMacro) {
		return true
	}
	stems := append(header.Stems(name), name)
	return slices.ContainsFunc(stems[:len(stems)-1], func(stem string) bool { return header.Holds(body.Region, stem) }) ||
		slices.ContainsFunc(header.Includes, func(include cppscan.Word) bool {
			// A generated file may open a namespace again, from anywhere in the header.
			inside := include.Offset > body.Start && include.Offset < body.End || body.Namespace && isList(include.Text)
			return inside && slices.ContainsFunc(stems, func(stem string) bool {
				return n.listMayHold(n.beside(header, include.Text), stem, maxBaseDepth)
			})
		})
}
