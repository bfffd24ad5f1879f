package cppscan

import (
	"strings"

	"backendlint/internal/source"
)

// TypeName is a Spelling taken apart.
type TypeName struct {
	// Path holds the parts between the ::s. A built-in type is one part, in one spelling: "unsigned long".
	Path     []PathPart
	Global   bool // written with a leading ::
	Const    bool // of the named type
	Pointers int  // an array counts as one
	Ref      bool
}

// PathPart is an identifier with its template arguments.
type PathPart struct {
	Name string
	Args []Spelling
}

// Split takes a name or a type apart. It fails on other forms, such as a function's type or an expression.
func (s Spelling) Split() (TypeName, bool) {
	if s.IsIdentifier() && !IsBuiltinType(string(s)) {
		return TypeName{Path: []PathPart{{Name: string(s)}}}, true
	}
	if scope, name, _ := strings.Cut(string(s), "::"); Spelling(scope).IsIdentifier() && Spelling(name).IsIdentifier() {
		return TypeName{Path: []PathPart{{Name: scope}, {Name: name}}}, true
	}
	var (
		t       TypeName
		builtin []string
	)
	buffers := borrowScratch()
	defer buffers.release()
	buffers.lexed = appendTokens(buffers.lexed[:0], string(s), 0)
	tokens, wantsName := buffers.lexed, true
	for i := 0; i < len(tokens); i++ {
		switch text := tokens[i].text; {
		case text == "const":
			t.Const = t.Const || t.Pointers == 0
		case text == "volatile" || text == "typename" || text == "template" || text == "struct" || text == "class" || text == "enum":
		case text == "*":
			t.Pointers++
		case text == "[":
			t.Pointers, i = t.Pointers+1, closer(tokens, i)
		case text == "&":
			t.Ref = true
		case text == "::":
			t.Global, wantsName = t.Global || len(t.Path) == 0, true
		case text == "<" && !wantsName:
			end := closer(tokens, i)
			for _, arg := range splitTemplateArguments(tokens[i : end+1]) {
				t.Path[len(t.Path)-1].Args = append(t.Path[len(t.Path)-1].Args, spell(arg))
			}
			i = end
		case IsBuiltinType(text):
			builtin = append(builtin, text)
		case (text == "operator" || text == "~") && wantsName:
			t.Path = append(t.Path, PathPart{Name: string(s[tokens[i].start:])})
			return t, true
		case tokens[i].kind == tokenWord && wantsName && t.Pointers == 0 && !t.Ref:
			t.Path, wantsName = append(t.Path, PathPart{Name: text}), false
		default:
			return t, false
		}
	}
	if len(builtin) > 0 {
		t.Path = append(t.Path, PathPart{Name: builtinName(builtin)})
		return t, len(t.Path) == 1
	}
	return t, !wantsName
}

// builtinName gives each built-in type one spelling.
func builtinName(words []string) string {
	sign, size := "", ""
	for _, word := range words {
		switch word {
		case "unsigned", "signed":
			sign = word
		case "int":
		default:
			size += " " + word
		}
	}
	if sign == "signed" && size != " char" {
		sign = ""
	}
	if name := strings.TrimSpace(sign + size); name != "" {
		return name
	}
	return "int"
}

// IsBuiltinType reports whether word is a keyword that names a type, alone or with others.
func IsBuiltinType(word string) bool {
	switch word {
	case "void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double":
		return true
	}
	return false
}

// AsFunction reads the type of a function, or of a pointer to one, that is spelt in a declaration. It returns nil for other types.
func (s Spelling) AsFunction(in *Decl) *Function {
	result, params, ok := strings.Cut(string(s), "(")
	if !ok || strings.Count(result, "<") != strings.Count(result, ">") {
		return nil
	}
	decls := scan(source.NewFile("", result+" f("+strings.TrimPrefix(params, "*)(")+";"), nil, false).Decls
	if len(decls) != 1 || decls[0].Function() == nil {
		return nil
	}
	parsed := decls[0].Function()
	return &Function{Decl: in, Result: parsed.Result, Params: parsed.Params, Variadic: parsed.Variadic}
}
