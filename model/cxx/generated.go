package cxx

import (
	"strings"

	"backendlint/internal/source"
	"backendlint/model/td"
	"backendlint/tdscan"
)

// generatedBases gives the base of each <T>Gen… class that a backend derives from.
var generatedBases = map[string]string{
	"GenRegisterInfo":  "TargetRegisterInfo",
	"GenInstrInfo":     "TargetInstrInfo",
	"GenSubtargetInfo": "TargetSubtargetInfo",
}

// generated is what the records give to C++. It is read when a name is first found nowhere else.
type generated struct {
	roots      []*td.Root
	namespaces map[string]*Object // those in llvm that hold enumerators
}

func (p *Program) readGenerated() *generated {
	g := &generated{namespaces: map[string]*Object{}}
	if p.Backend.Name == "" {
		return g
	}
	g.roots, _ = td.Roots(p.Backend) // without records, their names are unknown
	llvm := p.namespaces["llvm"]
	for _, root := range g.roots {
		for _, class := range []string{"Target", "Register", "RegisterClass", "Instruction"} {
			for _, record := range root.Own(class) {
				if name := namespaceOf(root, record); name != "" && g.namespaces[name] == nil {
					if g.namespaces[name] = p.namespaces[llvm.qualify(name)]; g.namespaces[name] == nil {
						g.namespaces[name] = &Object{Kind: Namespace, Name: name, Scope: llvm, path: llvm.qualify(name), program: p}
					}
				}
			}
		}
	}
	return g
}

// namespaceOf returns the namespace of a record's enumerator, or "" if it gets none.
func namespaceOf(root *td.Root, record *tdscan.Record) string {
	switch {
	case record.IsA("Target") || record.IsA("SubtargetFeature") && root.Target() != nil:
		if record.IsA("SubtargetFeature") {
			record = root.Target()
		}
		return record.Name()
	case record.IsA("Instruction") && !record.InUser() && root.First() != nil: // COPY and its kin are repeated in the backend's
		record = root.First().Record
	case !record.IsA("Instruction") && !record.IsA("Register") && !record.IsA("RegisterClass") && !record.IsA("SubRegIndex"):
		return ""
	}
	name, _ := record.Text("Namespace")
	return name
}

func (r resolver) generatedIn(namespace *Object, name string) []*Object {
	var o *Object
	switch llvm := r.namespaces["llvm"]; {
	case r.Backend.Name == "":
	case namespace == llvm:
		if o = r.generatedClass(name); o == nil {
			o = r.generated().namespaces[name]
		}
	case namespace.Scope == llvm && r.generated().namespaces[namespace.Name] == namespace:
		o = r.generatedConstant(namespace, name)
	}
	if o == nil {
		return nil
	}
	return []*Object{o}
}

func (r resolver) generatedClass(name string) *Object {
	i := strings.LastIndex(name, "Gen")
	if i <= 0 || generatedBases[name[i:]] == "" {
		return nil
	}
	llvm := r.namespaces["llvm"]
	return r.objects.get(objectKey{scope: llvm, name: name}, func() *Object {
		return &Object{Kind: Class, Name: name, Scope: llvm, generatedBase: generatedBases[name[i:]], program: r.Program}
	})
}

// generatedConstant knows the enumerator of a record, and XRegClass and XRegClassID for a register class X.
func (r resolver) generatedConstant(namespace *Object, name string) *Object {
	return r.objects.get(objectKey{scope: namespace, name: name}, func() *Object {
		class, isClass := strings.CutSuffix(strings.TrimSuffix(name, "ID"), "RegClass")
		for _, root := range r.generated().roots {
			o := &Object{Kind: Enumerator, Name: name, Scope: namespace, Record: root.Record(name), program: r.Program}
			if isClass && root.Record(class).IsA("RegisterClass") {
				if o.Record = root.Record(class); !strings.HasSuffix(name, "ID") {
					o.Kind = Variable
				}
			} else if o.Record == nil || o.Record.IsA("RegisterClass") || o.Record.IsA("Target") {
				continue
			}
			if namespaceOf(root, o.Record) == namespace.Name {
				return o
			}
		}
		return nil
	})
}

func newText(text string) *source.File { return source.NewFile("", text) }
