package explain

import (
	"regexp"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/lint/support"
	"backendlint/model"
	"backendlint/model/legalize"
)

// Node is the operation that an error of instruction selection or legalization is about.
type Node struct {
	Name string // as llc prints it: "cttz", "MyISAISD::HI", "G_ADD"
	Type string // of its result; empty if it has none, or llc does not say
	// details are the words that tell forms of one operation apart: "zext", "i1", "setugt".
	details []string
	problem string
}

var (
	cannotSelect = regexp.MustCompile(`Cannot select: (?:\w+: )?(\w+)[\w,]* = ([\w:]+)(.*)`)
	noLibcall    = regexp.MustCompile(`no libcall available for (\w+)`)
	notLegalized = regexp.MustCompile(`unable to legalize instruction: (?:%\d+:\w+\(([^)]+)\)[^=]*= )?(?:\w+ )*?(G_\w+)`)
	detail       = regexp.MustCompile(`\b(?:(any|s|z)ext from|trunc to|ValueType:ch:) ?(\w+)|\b(set\w+):ch`)
)

// NodeIn reads the node out of "Cannot select", "no libcall available" or "unable to legalize instruction".
func NodeIn(pasted string) (Node, bool) {
	if m := cannotSelect.FindStringSubmatch(pasted); m != nil {
		node := Node{Name: m[2], Type: strings.TrimPrefix(m[1], "ch"), problem: "No pattern, and no case of Select, takes"}
		for _, found := range detail.FindAllStringSubmatch(m[3], -1) {
			extension := map[string]string{"any": "extload", "s": "sextload", "z": "zextload"}[found[1]]
			node.details = append(node.details, strings.Fields(extension+" "+found[2]+" "+found[3])...)
		}
		return node, true
	}
	if m := noLibcall.FindStringSubmatch(pasted); m != nil {
		return Node{Name: m[1], problem: "No libcall is set for"}, true
	}
	if m := notLegalized.FindStringSubmatch(pasted); m != nil {
		return Node{Name: m[2], Type: m[1], problem: "GlobalISel's legalizer has no rule that fits"}, true
	}
	return Node{}, false
}

func (n Node) String() string {
	text := n.problem + " " + n.Name
	if n.Type != "" {
		text += " on " + n.Type
	}
	if len(n.details) > 0 {
		text += " (" + strings.Join(n.details, ", ") + ")"
	}
	return text + "."
}

// squash makes the name in a dump equal to its opcode: AtomicLoadAdd is ATOMIC_LOAD_ADD.
func squash(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// CausesIn returns the failures of a backend, on any CPU, that end in this node.
func (n Node) CausesIn(b *model.Backend) []*support.Cause {
	return slices.DeleteFunc(support.Causes(b), func(cause *support.Cause) bool {
		node := cause.Node
		words := []string{squash(node.Mode), string(node.From)}
		return squash(node.Op) != squash(n.Name) || cause.Problem == legalize.Refused ||
			n.Type != "" && node.Type.IsScalar() && !node.IsTarget() && string(node.Type) != n.Type ||
			slices.ContainsFunc(n.details, func(word string) bool {
				return !slices.Contains(words, word) && (node.Mode != "" || !strings.HasPrefix(word, "set"))
			})
	})
}

var identifier = regexp.MustCompile(`\w+`)

// Culprits returns the findings of the matched rules. Of those, it keeps the ones whose subject shares the most names with what was pasted.
func Culprits(pasted string, matches []Match, findings []diag.Finding) []diag.Finding {
	names := map[string]bool{}
	for _, name := range identifier.FindAllString(pasted, -1) {
		names[squash(name)] = true
	}
	var best []diag.Finding
	most := 0
	if _, isNode := NodeIn(pasted); isNode {
		most = 1 // many rules end in "Cannot select", so the node must be named
	}
	for _, finding := range findings {
		if !slices.ContainsFunc(matches, func(m Match) bool { return m.Rule.ID == finding.Rule }) {
			continue
		}
		shared := 0
		for _, name := range identifier.FindAllString(finding.Subject, -1) {
			if names[squash(name)] {
				shared++
			}
		}
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, finding)
		}
	}
	return best
}
