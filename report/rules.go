package report

import (
	"fmt"
	"path"
	"strings"

	"github.com/fatih/color"

	"backendlint/rules"
	"backendlint/rules/all"
)

// RuleList gives each rule one line, under the title of its area.
func RuleList(areas []all.Area, o Options) string {
	width := 0
	for _, area := range areas {
		for _, rule := range area.Rules {
			width = max(width, len(rule.ID))
		}
	}
	var out strings.Builder
	for _, area := range areas {
		fmt.Fprintln(&out, o.paint(area.Title, color.Bold))
		for _, rule := range area.Rules {
			level := o.paint(fmt.Sprintf("%-7s", rule.Level), levelColors[rule.Level])
			fmt.Fprintf(&out, "  %-*s  %s  %s\n", width, rule.ID, level, rule.Doc.Summary)
		}
		out.WriteByte('\n')
	}
	return out.String() + "`backendlint explain RULE` says more about one.\n"
}

// RuleDoc is the Markdown that explains a rule, without a title.
func RuleDoc(rule *rules.Rule) string {
	doc := rule.Doc
	var out strings.Builder
	fmt.Fprintf(&out, "%s. Level: %s. Stage: %s.\n\n", doc.Summary, rule.Level, doc.Stage)
	fmt.Fprintf(&out, "**Finds.** %s\n\n**Consequence.** %s\n\n", strings.TrimSpace(doc.Finds), strings.TrimSpace(doc.Consequence))
	if len(doc.Says) > 0 {
		out.WriteString(fenced("text", strings.Join(doc.Says, "\n")) + "\n")
	}
	fmt.Fprintf(&out, "**Cure.** %s\n", strings.TrimSpace(doc.Cure))
	example, language := doc.Example, "cpp"
	if known, ok := map[string]string{".td": "tablegen", ".txt": "cmake"}[path.Ext(example.File)]; ok {
		language = known
	}
	if path.Base(example.File) == "LLVMBuild.txt" {
		language = "ini"
	}
	switch {
	case example.File == "":
	case example.Good == "":
		fmt.Fprintf(&out, "\n**Example.** `%s` should not exist:\n\n%s", example.File, fenced(language, example.Bad))
	case strings.TrimSpace(example.Bad) == "":
		fmt.Fprintf(&out, "\n**Example.** `%s` is wrong without:\n\n%s", example.File, fenced(language, example.Good))
	default:
		fmt.Fprintf(&out, "\n**Example.** In `%s`, this is wrong:\n\n%s\nThis is right:\n\n%s",
			example.File, fenced(language, example.Bad), fenced(language, example.Good))
	}
	return out.String()
}

func fenced(language, code string) string {
	return "```" + language + "\n" + strings.Trim(code, "\n") + "\n```\n"
}

// RulePage is docs/rules.md.
func RulePage(areas []all.Area) string {
	var out strings.Builder
	out.WriteString("# Rules\n\n<!-- Generated from each rule's Doc: go test ./report -run TestRulePage -update -->\n\n" +
		"`backendlint explain RULE` prints the same text. [The command line](cli.md#levels) defines the levels.\n" +
		"The examples are edits of the backend that `backendlint new` writes, and `…` stands for what varies in a message.\n\n" +
		"| Rule | Level | Stage | Mistake |\n|---|---|---|---|\n")
	for _, area := range areas {
		for _, rule := range area.Rules {
			summary := strings.ReplaceAll(rule.Doc.Summary, "|", `\|`)
			fmt.Fprintf(&out, "| [`%s`](#%[1]s) | %s | %s | %s |\n", rule.ID, rule.Level, rule.Doc.Stage, summary)
		}
	}
	for _, area := range areas {
		fmt.Fprintf(&out, "\n## %s\n", area.Title)
		for _, rule := range area.Rules {
			fmt.Fprintf(&out, "\n### %s\n\n%s", rule.ID, RuleDoc(rule))
		}
	}
	return out.String()
}
