package navigate

import (
	"backendlint/internal/source"
	"backendlint/tdscan/syntax"
)

// Item is a statement of a .td file that defines a name.
type Item struct {
	Keyword         string
	Name, Statement source.Span
	Children        []Item
}

var keywords = map[syntax.Kind]string{
	syntax.Class: "class", syntax.Multiclass: "multiclass", syntax.Def: "def", syntax.Defm: "defm",
	syntax.Defset: "defset", syntax.Deftype: "deftype", syntax.Defvar: "defvar", syntax.Decl: "field",
}

// Outline returns the named statements of a .td file. Those in a let, an if or a foreach stand for themselves.
func Outline(file *source.File) []Item { return itemsIn(treeOf(file).Root()) }

func itemsIn(block syntax.Node) []Item {
	var items []Item
	for statement := range block.Children() {
		var inner []Item
		for part := range statement.Children() {
			if part.Kind() == syntax.Block {
				inner = append(inner, itemsIn(part)...)
			}
		}
		name := statement.First()
		if statement.Kind() == syntax.Defset || statement.Kind() == syntax.Decl {
			name = name.Next()
		}
		if keyword := keywords[statement.Kind()]; keyword != "" && name.OK() && name.Kind() != syntax.Empty && name.Text() != "" {
			inner = []Item{{keyword, name.Span(), statement.Span(), inner}}
		}
		items = append(items, inner...)
	}
	return items
}
