package classes

import (
	"slices"
	"strings"

	"backendlint/cppscan"
	"backendlint/internal/source"
	"backendlint/model"
	"backendlint/model/headers"
)

// BaseCall is a constructor that gives its base class arguments that none of the base's takes.
type BaseCall struct {
	Constructor *cppscan.Function
	Base        string
	At          source.Span // the base's name; the constructor's if it leaves the base out
	Implicit    bool        // it does
	Given       int
	Takes       []Constructor
	// Misplaced is set when the count is right: it is a scalar, and Wanted is a reference to an object.
	Misplaced *cppscan.Node
	Wanted    cppscan.Param
}

// Constructor is one way to construct a base class.
type Constructor struct {
	Params   []cppscan.Param
	Variadic bool
	Span     source.Span // invalid for a generated one
}

// Required counts the parameters that have no default.
func (c Constructor) Required() int {
	if i := slices.IndexFunc(c.Params, func(p cppscan.Param) bool { return p.HasDefault }); i >= 0 {
		return i
	}
	return len(c.Params)
}

func (c Constructor) takes(count int) bool {
	return c.Variadic || count >= c.Required() && count <= len(c.Params)
}

func (k *checker) checkConstructors(c *class) {
	if len(c.bases) == 0 || c.decl.Is(cppscan.Template) {
		return
	}
	for _, declared := range c.members(c.name) {
		definition := declared
		if !declared.BodySpan.Valid() {
			definition = k.definitions[declared]
		}
		if definition == nil || !definition.BodySpan.Valid() || definition.File.Damage != nil || definition.Function() == nil ||
			!k.includes.Compiled(definition.NameSpan) {
			continue
		}
		head := definition.Span.To(definition.BodySpan.Before())
		if !strings.Contains(head.Text(), "#") {
			k.checkConstructor(c, definition.Function())
		}
	}
}

func (k *checker) checkConstructor(c *class, constructor *cppscan.Function) {
	calls := map[*class]*cppscan.Node{}
	understood := c.doubt == nil && !strings.Contains(c.decl.NameSpan.To(c.decl.BodySpan.Before()).Text(), "virtual")
	for _, call := range constructor.Initializers {
		name := call.Child(0).Text
		if name.Base() == c.name && name.Scope() == "" {
			return // it delegates
		}
		if i := slices.IndexFunc(c.bases, func(base *class) bool { return base.name == name.Base() }); i >= 0 {
			calls[c.bases[i]] = call
		} else if !hasField(c.decl, name.Base()) && slices.ContainsFunc(c.bases, func(base *class) bool { return calls[base] == nil }) {
			base := k.resolve(name, constructor.Decl)
			calls[base], understood = call, understood && slices.Contains(c.bases, base)
		}
	}
	for _, base := range c.bases {
		fault := BaseCall{Constructor: constructor, Base: base.name, At: constructor.NameSpan, Implicit: true}
		if call := calls[base]; call != nil {
			fault.At, fault.Implicit, fault.Given = call.Child(0).Span, false, len(call.Args())
			if hasUnknownCount(call) || fault.Given == 1 && mayCopy(c, constructor, call.Args()[0]) {
				continue
			}
		} else if !understood {
			continue
		}
		var err error
		if fault.Takes, err = k.constructors(base); err != nil {
			k.BaseCalls.skip(err)
		}
		fitting := slices.DeleteFunc(slices.Clone(fault.Takes), func(c Constructor) bool { return !c.takes(fault.Given) })
		if len(fitting) == 1 && !fault.Implicit {
			fault.Misplaced, fault.Wanted = k.misplacedScalar(c, calls[base].Args(), fitting[0].Params)
		}
		if len(fault.Takes) > 0 && len(fitting) == 0 || fault.Misplaced != nil {
			k.BaseCalls.add(fault)
		}
	}
}

// misplacedScalar finds a number, a name such as MyISA::ADJCALLSTACKDOWN or a pass's ID, that is
// passed for a reference to one of LLVM's polymorphic classes.
func (k *checker) misplacedScalar(c *class, args []*cppscan.Node, params []cppscan.Param) (*cppscan.Node, cppscan.Param) {
	for i, arg := range args[:min(len(args), len(params))] {
		isRecord := arg.Kind == cppscan.Name && arg.Text.Scope() != "" && arg.Ident() == strings.ToUpper(arg.Ident()) && len(k.code.Named(arg.Ident())) == 0
		isID := arg.Text == "ID" && slices.ContainsFunc(c.members("ID"), func(d *cppscan.Decl) bool { return strings.Contains(d.Span.Text(), "char ID") })
		if !isRecord && !isID && arg.Kind != cppscan.Number || !strings.HasSuffix(string(params[i].Type), "&") ||
			cppscan.IsBuiltinType(params[i].Type.Base()) {
			continue
		}
		if wanted := k.resolve(params[i].Type, nil); wanted != nil && len(wanted.ownVirtuals()) > 0 {
			return arg, params[i]
		}
	}
	return nil, cppscan.Param{}
}

// hasField counts the fields of an unnamed union, and the Kind of `enum KindTy {...} Kind;`.
func hasField(class *cppscan.Decl, name string) bool {
	return slices.ContainsFunc(class.Members, func(member *cppscan.Decl) bool {
		return !member.Is(cppscan.Friend) && (member.Kind == cppscan.VariableDecl && member.Name == name ||
			slices.Contains(member.OtherNames, name) || member.Name == "" && hasField(member, name))
	})
}

// hasUnknownCount reports whether a pack, a macro or a template's brackets could change the count of arguments.
func hasUnknownCount(call *cppscan.Node) bool {
	return strings.Contains(call.Span.Text(), "...") || slices.ContainsFunc(call.Args(), func(arg *cppscan.Node) bool {
		return arg.Kind == cppscan.Binary && arg.Text == "<" || cppscan.IsMacroName(arg.Ident()) && strings.Contains(arg.Ident(), "_") && arg.Text.Scope() == ""
	})
}

// mayCopy reports whether a lone argument may be an object of the base class.
func mayCopy(c *class, constructor *cppscan.Function, arg *cppscan.Node) bool {
	switch arg.Kind {
	case cppscan.Number, cppscan.String:
		return false
	case cppscan.Name:
		i := slices.IndexFunc(constructor.Params, func(p cppscan.Param) bool { return p.Name == string(arg.Text) })
		return i >= 0 && slices.ContainsFunc(c.lineage, func(ancestor *class) bool { return ancestor.name == constructor.Params[i].Type.Base() })
	}
	return true
}

// constructors returns nothing for a class that declares none, since it may be an aggregate.
func (k *checker) constructors(c *class) ([]Constructor, error) {
	if c.generated != nil {
		return k.generatedConstructor(c)
	}
	var all []Constructor
	for _, member := range c.decl.Members {
		switch {
		case member.Kind == cppscan.UsingDecl && (member.Name == member.Qualifier || slices.ContainsFunc(c.bases, func(b *class) bool { return b.name == member.Name })):
			return nil, nil // it inherits constructors, and keeps its default one
		case member.Name != c.name || !isMethod(member) || member.Is(cppscan.Deleted):
		case member.Function() == nil:
			return nil, k.unclear(member, "a constructor of "+c.name+" does not parse")
		default:
			f := member.Function()
			if len(f.Params) != 1 || f.Params[0].Type.Base() != c.name {
				all = append(all, Constructor{f.Params, f.Variadic, member.NameSpan})
			}
		}
	}
	if c.hasGeneratedMembers() && strings.Contains(c.name, "Gen") || c.decl.File.Damage != nil {
		return nil, nil
	}
	return all, nil
}

// generatedConstructor reads the emitter. Failing that, the subtarget's takes what its base
// does, up to the tables that TableGen supplies.
func (k *checker) generatedConstructor(c *class) ([]Constructor, error) {
	if f := headers.GeneratorOf(k.reach.LLVM).Constructor(c.generated); f != nil {
		return []Constructor{{Params: f.Params}}, nil
	}
	inherited, err := k.constructors(c.bases[0])
	if err == nil && len(inherited) == 1 && c.generated.Base == "TargetSubtargetInfo" {
		params := inherited[0].Params
		if tables := slices.IndexFunc(params, func(p cppscan.Param) bool { return p.Type.Base() == "ArrayRef" }); tables > 0 {
			return []Constructor{{Params: params[:tables]}}, nil
		}
	}
	return nil, &model.UnknownError{
		Why:    "the constructor of " + c.name + " is known only from the source of TableGen's " + c.generated.Emitter,
		Enable: "pass --llvm with a source tree",
	}
}
