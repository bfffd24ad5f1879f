// Package fix applies the edits that findings carry. Settle works in memory and gives a Plan,
// which can be linted, shown as a diff or written. lint.Fix is the short way in.
package fix

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"backendlint/internal/diag"
	"backendlint/internal/source"
)

// maxRounds bounds Settle. A round applies every fix that touches no other.
const maxRounds = 200

// Plan is what fixing would do.
type Plan struct {
	Overlay source.Overlay // the new text of each file that changes
	Fixed   []diag.Finding
	// Failed holds the findings that outlived their own fix. Their edits are not in Overlay.
	Failed []diag.Finding

	base *source.FS
}

// Settle calls check and applies the fixes that it returns, again and again, until none is left.
// The last call sees the files as the plan leaves them.
func Settle(files *source.FS, check func(*source.FS) ([]diag.Finding, error)) (*Plan, error) {
	plan := &Plan{Overlay: source.Overlay{}, base: files}
	view := files
	for range maxRounds {
		findings, err := check(view)
		if err != nil {
			return nil, err
		}
		fixable := slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool {
			return len(f.Fix) == 0 || holdsFix(plan.Failed, f)
		})
		// Applying such a fix again would only pile up text, so start afresh without it.
		if i := slices.IndexFunc(fixable, func(f diag.Finding) bool { return holdsFix(plan.Fixed, f) }); i >= 0 {
			plan, view = &Plan{Overlay: source.Overlay{}, Failed: append(plan.Failed, fixable[i]), base: files}, files
			continue
		}
		changed, fixed := Apply(view, fixable)
		if len(fixed) == 0 {
			return plan, nil
		}
		maps.Copy(plan.Overlay, changed)
		plan.Fixed = append(plan.Fixed, fixed...)
		view = files.With(plan.Overlay)
	}
	return nil, fmt.Errorf("the fixes did not settle in %d rounds, so nothing was changed", maxRounds)
}

// holdsFix reports whether list has the same finding with the same fix, wherever it has moved to.
func holdsFix(list []diag.Finding, f diag.Finding) bool {
	return slices.ContainsFunc(list, func(other diag.Finding) bool {
		return other.Backend == f.Backend && other.Rule == f.Rule && other.Subject == f.Subject && other.Message == f.Message &&
			slices.EqualFunc(other.Fix, f.Fix, func(a, b diag.Edit) bool {
				return a.Span.File.Path == b.Span.File.Path && a.Text == b.Text
			})
	})
}

// edit is a diag.Edit that remembers whose it is.
type edit struct {
	diag.Edit
	rule string
}

// Apply is one round of Settle. It returns the files that change, and the findings whose fix went
// in whole. A fix that touches an earlier one is left for the next round, when its rule has seen
// the new text.
func Apply(files *source.FS, findings []diag.Finding) (source.Overlay, []diag.Finding) {
	var fixed []diag.Finding
	accepted := map[string][]edit{}
	for _, finding := range findings {
		fresh := slices.DeleteFunc(slices.Clone(finding.Fix), func(e diag.Edit) bool {
			return slices.ContainsFunc(accepted[e.Span.File.Path], func(other edit) bool {
				return other.Span.Compare(e.Span) == 0 && other.Text == e.Text
			})
		})
		blocked := slices.ContainsFunc(fresh, func(e diag.Edit) bool {
			return !isCurrent(files, e.Span.File) || slices.ContainsFunc(accepted[e.Span.File.Path], edit{e, finding.Rule}.clashes)
		})
		if len(finding.Fix) == 0 || blocked || overlaps(fresh) {
			continue
		}
		for _, e := range fresh {
			accepted[e.Span.File.Path] = append(accepted[e.Span.File.Path], edit{e, finding.Rule})
		}
		fixed = append(fixed, finding)
	}
	changed := source.Overlay{}
	for path, edits := range accepted {
		changed.Set(path, rewrite(edits))
	}
	return changed, fixed
}

// isCurrent reports whether file is what files holds at its path. An empty one may be new.
func isCurrent(files *source.FS, file *source.File) bool {
	if !files.IsFile(file.Path) {
		return file.Text == ""
	}
	current, err := files.Read(file.Path)
	return err == nil && current.Text == file.Text
}

var headerName = regexp.MustCompile(`[\w./+-]+\.h[">]|<[a-z_]+>`)

// clashes reports whether the edits of two findings depend on each other's order. One rule's
// insertions at one place are items of one list, and go in side by side.
func (e edit) clashes(other edit) bool {
	// Neither rule has seen the other's #include, so both would write it.
	if header := headerName.FindString(e.Text); header != "" && strings.Contains(other.Text, header) {
		return true
	}
	a, b := e.Span, other.Span
	switch insertsA, insertsB := a.Start == a.End, b.Start == b.End; {
	case insertsA && insertsB:
		return a.Start == b.Start && e.rule != other.rule
	case insertsA || insertsB:
		return a.Start <= b.End && b.Start <= a.End
	}
	return a.Start < b.End && b.Start < a.End
}

// overlaps reports whether the edits of one fix contradict each other.
func overlaps(edits []diag.Edit) bool {
	for i, a := range edits {
		for _, b := range edits[:i] {
			if a.Span.File.Path == b.Span.File.Path && a.Span.Start < b.Span.End && b.Span.Start < a.Span.End {
				return true
			}
		}
	}
	return false
}

func rewrite(edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.Span.Compare(b.Span) })
	old := edits[0].Span.File.Text
	var text strings.Builder
	copied := 0
	for _, e := range edits {
		text.WriteString(old[copied:e.Span.Start])
		lines := strings.ReplaceAll(e.Text, "\r\n", "\n")
		text.WriteString(strings.ReplaceAll(lines, "\n", lineEndNear(old, e.Span.Start)))
		copied = e.Span.End
	}
	return text.String() + old[copied:]
}

// lineEndNear returns the end of the line that holds offset, or else of the line before.
func lineEndNear(text string, offset int) string {
	end := strings.LastIndexByte(text[:offset], '\n')
	if ahead := strings.IndexByte(text[offset:], '\n'); ahead >= 0 {
		end = offset + ahead
	}
	if end > 0 && text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}
