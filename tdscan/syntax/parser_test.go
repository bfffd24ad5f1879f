package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"backendlint/internal/source"
)

// shape writes a leaf as its text and any other node as its children in brackets.
func shape(n Node) string {
	if !n.First().OK() {
		return n.Text()
	}
	var parts []string
	for child := range n.Children() {
		if part := shape(child); part != "" {
			parts = append(parts, part)
		}
	}
	return "<" + strings.Join(parts, " ") + ">"
}

func TestShapes(t *testing.T) {
	for text, want := range map[string]string{
		"defvar v = a # b.c[0]{1-0};":      "<v <<a <<b c> <0>>> <<1 -0>>>>",
		"defvar v = (op:$o 8bit, $x);":     "<v <<op $o> 8bit <$x>>>",
		"defvar v = !cond(a: 1, b: 0x2,);": "<v <!cond a 1 b 0x2>>",
		"def A # i : B<1, n = 2>;":         "<<A i> <<B 1 <n 2>>> ;>",
		"foreach i = 0...3 in def A;":      "<i <<0 3>> <<A ;>>>",
	} {
		tree := Parse(source.NewFile("a.td", text), nil)
		if got := shape(tree.Root().First()); got != want || len(tree.Errors) > 0 {
			t.Errorf("%s: got %s and %v, want %s", text, got, tree.Errors, want)
		}
	}
}

func TestErrorsSkipOneStatement(t *testing.T) {
	tree := Parse(source.NewFile("a.td", "def A;\ndef B : C<(> {\n  let x = 1;\n}\ndef D;"), nil)
	var kinds []Kind
	for n := range tree.Root().Children() {
		kinds = append(kinds, n.Kind())
	}
	if !slices.Equal(kinds, []Kind{Def, Bad, Def}) || len(tree.Errors) != 1 || tree.Errors[0].Span.Text() != ">" {
		t.Errorf("got %v and %v", kinds, tree.Errors)
	}
}

func TestOutlineSeesOnlyRealDirectives(t *testing.T) {
	var got []string
	for _, d := range Outline(source.NewFile("a.td", `  #ifndef GUARD // include "no"
include /* c */ "yes.td"
def a #else { code c = [{
#include "no.h"
}]; string reinclude = "include \"no\""; } /*
#define NO */
#endif`)) {
		got = append(got, fmt.Sprint(d.Word, ":", d.Arg))
	}
	if want := []string{"#ifndef:GUARD", "include:yes.td", "#endif:"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
