package cppscan

/*
// The binding links tree-sitter in, and shows one node for several calls into C. These few lines of
// its C API read a whole tree in one.
#include <stdbool.h>
#include <stdint.h>

typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;

TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);

typedef struct { uint32_t start, end, depth, symbol; } FlatNode;

enum { Skipped, Leaf, Branch };

// flatten writes the nodes in preorder, as many as fit, and returns how many there are.
static uint32_t flatten(const TSNode *root, const uint8_t *treatments, uint32_t symbols, FlatNode *out, uint32_t capacity) {
	TSTreeCursor cursor = ts_tree_cursor_new(*root);
	uint32_t count = 0, depth = 0;
	do {
		TSNode node = ts_tree_cursor_current_node(&cursor);
		uint16_t symbol = ts_node_symbol(node);
		uint8_t treatment = symbol < symbols ? treatments[symbol] : Branch;
		if (treatment != Skipped && count++ < capacity)
			out[count - 1] = (FlatNode){ts_node_start_byte(node), ts_node_end_byte(node), depth, symbol};
		if (treatment == Branch && ts_tree_cursor_goto_first_child(&cursor)) {
			depth++;
			continue;
		}
		while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
			ts_tree_cursor_goto_parent(&cursor);
			depth--;
		}
	} while (depth > 0);
	ts_tree_cursor_delete(&cursor);
	return count;
}
*/
import "C"

import (
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/cpp"
)

// grammar holds, for each of tree-sitter's symbols, its name and what flatten does with it.
var grammar = sync.OnceValues(func() (kinds []string, treatments []C.uint8_t) {
	language := cpp.GetLanguage()
	kinds, treatments = make([]string, language.SymbolCount()), make([]C.uint8_t, language.SymbolCount())
	for symbol := range kinds {
		if language.SymbolType(sitter.Symbol(symbol)) != sitter.SymbolTypeRegular {
			continue // punctuation and keywords
		}
		if kinds[symbol], treatments[symbol] = language.SymbolName(sitter.Symbol(symbol)), C.Branch; isLeaf(kinds[symbol]) {
			treatments[symbol] = C.Leaf
		}
	}
	return kinds, treatments
})

// flatTree is a buffer for flatten.
type flatTree []C.FlatNode

// copyTree returns the named nodes below root. extent turns their bytes into tokens.
func (f *flatTree) copyTree(into *scratch, root *sitter.Node, extent func(start, end uint32) (from, to int)) *syntax {
	kinds, treatments := grammar()
	node := *(*C.TSNode)(unsafe.Pointer(root)) // the first field of the binding's Node
	count := 0
	for count == 0 || count > len(*f) {
		if count >= len(*f) {
			*f = make(flatTree, 2*count+1024)
		}
		count = int(C.flatten(&node, &treatments[0], C.uint32_t(len(treatments)), &(*f)[0], C.uint32_t(len(*f)))) //nolint:gocritic // about the code that cgo writes
	}
	nodes, links := into.tree(count)
	// Going backwards, the children of a node are the nodes that wait one level below it.
	waiting := make([]int, 0, 64)
	for i := count - 1; i >= 0; i-- {
		flat, copied := (*f)[i], &nodes[i]
		if copied.kind = "ERROR"; int(flat.symbol) < len(kinds) {
			copied.kind = kinds[flat.symbol]
		}
		copied.from, copied.to = extent(uint32(flat.start), uint32(flat.end))
		children := 0
		for last := len(waiting) - 1; last >= 0 && (*f)[waiting[last]].depth > flat.depth; last-- {
			links[children], waiting = &nodes[waiting[last]], waiting[:last]
			children++
		}
		copied.children, links, waiting = links[:children:children], links[children:], append(waiting, i)
	}
	return &nodes[0]
}
