package tdscan

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"backendlint/tdscan/syntax"
)

// WriteJSON writes the records as `llvm-tblgen --dump-json` does. Given classes, it writes only
// the records that derive from one of them. A value that is not known has the kind "unknown".
func (s *Set) WriteJSON(w io.Writer, classes ...string) error {
	e := s.e
	e.lock()
	defer e.mu.Unlock()
	out := jsonWriter{bufio.NewWriterSize(w, 64<<10), e}
	records := e.recordsToDump(classes)
	instances := map[string][]string{}
	for _, class := range e.classes {
		if len(classes) == 0 || slices.Contains(classes, class.name) {
			instances[class.name] = nil
		}
	}
	for _, r := range records {
		for _, class := range r.lineage() {
			instances[class.name] = append(instances[class.name], r.name)
		}
	}
	out.raw(`{"!instanceof":{`)
	for i, class := range slices.Sorted(maps.Keys(instances)) {
		out.key(i, class)
		out.strings(instances[class])
	}
	out.raw(`},"!tablegen_json_version":1`)
	for _, r := range records {
		out.key(1, r.name)
		out.record(r)
	}
	out.raw("}\n")
	return out.Flush()
}

// recordsToDump computes all fields first, because that makes the instances inside values.
func (e *evaluator) recordsToDump(classes []string) []*Record {
	var records []*Record
	add := func(r *Record) {
		if len(classes) > 0 && !slices.ContainsFunc(classes, r.IsA) {
			return
		}
		e.steps, records = 0, append(records, r)
		e.dropFrames()
		e.nameOf(r)
		for _, decl := range e.fieldsOf(r) {
			e.field(r, decl.sym)
		}
	}
	for _, r := range e.records {
		add(r)
	}
	for i := 0; i < len(e.inline) && !e.ranAway; i++ { // each instance would take it further
		add(e.inline[i])
	}
	slices.SortFunc(records, func(a, b *Record) int { return strings.Compare(a.name, b.name) })
	return records
}

// jsonWriter leaves errors to Flush.
type jsonWriter struct {
	*bufio.Writer
	e *evaluator
}

func (w jsonWriter) raw(text string) { _, _ = w.WriteString(text) }

func (w jsonWriter) comma(i int) {
	if i > 0 {
		w.raw(",")
	}
}

func (w jsonWriter) key(i int, name string) {
	w.comma(i)
	w.string(name)
	w.raw(":")
}

func (w jsonWriter) string(text string) {
	if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }) {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(text) // a string always encodes
		w.raw(strings.TrimSuffix(quoted.String(), "\n"))
		return
	}
	w.raw(`"`)
	w.raw(text)
	w.raw(`"`)
}

func (w jsonWriter) array(length int, element func(i int)) {
	w.raw("[")
	for i := range length {
		w.comma(i)
		element(i)
	}
	w.raw("]")
}

func (w jsonWriter) strings(texts []string) {
	w.array(len(texts), func(i int) { w.string(texts[i]) })
}

func (w jsonWriter) record(r *Record) {
	decls := slices.Clone(w.e.fieldsOf(r))
	var declaredAsField []string
	for _, decl := range decls {
		if decl.hasFieldKeyword() {
			declaredAsField = append(declaredAsField, decl.sym.name)
		}
	}
	w.raw(`{"!anonymous":` + strconv.FormatBool(r.anonymous) + `,"!fields":`)
	w.strings(declaredAsField)
	w.raw(`,"!locs":`)
	w.strings(locations(r))
	w.raw(`,"!name":`)
	w.string(r.name)
	w.raw(`,"!superclasses":`)
	w.strings(r.Superclasses())
	slices.SortFunc(decls, func(a, b *setter) int { return strings.Compare(a.sym.name, b.sym.name) })
	for _, decl := range decls {
		w.key(1, decl.sym.name)
		w.e.steps = 0
		w.value(w.e.dumped(r, decl.sym))
	}
	w.raw("}")
}

// dumped is field, but for bits that turn out unset only once other fields are known, as in
// !if(hasReg, reg, ?). There llvm-tblgen keeps the expression, and its emitters see no value.
func (e *evaluator) dumped(r *Record, sym *symbol) value {
	v := e.field(r, sym)
	bits, ok := v.(*bitsValue)
	if !ok || !slices.Contains(bits.bits, unset) {
		return v
	}
	layers, decl := r.layersOf(sym, nil)
	e.symbolic = r
	early := e.compute(r, decl, layers)
	e.symbolic = nil
	return bitsFrom(bits.width, func(i int) value {
		if bits.bits[i] == unset && isResidual(bitOf(early, i)) {
			return bitOf(early, i)
		}
		return bits.bits[i]
	})
}

func locations(r *Record) []string {
	location := func(n syntax.Node) string { return fmt.Sprintf("%s:%d", filepath.Base(n.File().Path), n.Span().Line()) }
	if r.instance != nil {
		return []string{location(r.instance.node)}
	}
	all := []string{location(r.body.node)}
	for x := r.via; x != nil; x = x.outer {
		if x.node.Kind() == syntax.Defm {
			all = append(all, location(x.node.Child(1).First()))
		}
	}
	return all
}

func (w jsonWriter) value(v value) {
	switch v := v.(type) {
	case unsetValue:
		w.raw("null")
	case bitValue, intValue:
		number, _ := asInt(v)
		w.raw(strconv.FormatInt(number, 10))
	case *stringValue:
		w.string(v.text)
	case *bitsValue:
		w.array(v.width, func(i int) { w.value(bitOf(v, i)) })
	case *listValue:
		w.array(len(v.elements), func(i int) { w.value(v.elements[i]) })
	case *Record:
		w.raw(`{"def":`)
		w.string(w.e.nameOf(v))
		w.raw(`,"kind":"def"`)
		w.printable(v, "")
	case *dagValue:
		w.dag(v)
	case *residual:
		w.residual(v)
	case *unknown:
		w.raw(`{"kind":"unknown","printable":`)
		w.string(v.why)
		w.raw("}")
	}
}

// printable ends an object.
func (w jsonWriter) printable(v value, variable string) {
	w.key(1, "printable")
	w.string(printed(v))
	if variable != "" {
		w.key(1, "var")
		w.string(variable)
	}
	w.raw("}")
}

func (w jsonWriter) dag(dag *dagValue) {
	w.raw(`{"args":`)
	w.array(len(dag.args), func(i int) {
		w.raw("[")
		w.value(dag.args[i])
		w.raw(",")
		w.value(nameOrUnset(dag.argName(i)))
		w.raw("]")
	})
	w.raw(`,"kind":"dag"`)
	if dag.name != "" {
		w.key(1, "name")
		w.string(spelt(dag.name))
	}
	w.key(1, "operator")
	w.value(dag.operator)
	w.printable(dag, "")
}

func (w jsonWriter) residual(v *residual) {
	switch {
	case v.field != "":
		w.raw(`{"kind":"var"`)
		w.printable(v, v.field)
	case v.of != nil && v.of.field != "":
		w.raw(`{"index":` + strconv.Itoa(v.index) + `,"kind":"varbit"`)
		w.printable(v, v.of.field)
	default:
		w.raw(`{"kind":"complex"`)
		w.printable(v, "")
	}
}
