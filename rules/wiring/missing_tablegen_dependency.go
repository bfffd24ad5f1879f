package wiring

import (
	"fmt"
	"path/filepath"
	"slices"

	"backendlint/cmakescan"
	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/build"
	"backendlint/rules"
)

var missingTableGenDependency = &rules.Rule{
	ID:    "missing-tablegen-dependency",
	Level: diag.Error,
	Rung:  rules.Configures,
	Doc: rules.Doc{
		Summary: "A library does not wait for the files that it includes to be generated",
		Finds: "`add_public_tablegen_target` absent, before a `tablegen()` whose output is included, or after the libraries; and a " +
			"dependency on a `…TableGen` target that does not exist. A library also waits through those that it links. When the " +
			"file is made for another library, the build is a race, and that is a warning.",
		Stage:       rules.Compile,
		Consequence: "A clean build fails. A file left over in an old build folder hides the mistake, and goes stale.",
		Says:        []string{"….inc: No such file or directory", "Requires tablegen() definitions as TABLEGEN_OUTPUT", "The dependency target … does not exist"},
		Cure:        "Keep the order: every `tablegen()`, then `add_public_tablegen_target`, then the libraries and folders.",
		Example:     rules.Example{File: "CMakeLists.txt", Bad: "# add_public_tablegen_target(", Good: "add_public_tablegen_target("},
	},
	Run: func(p *rules.Pass) error {
		b := build.Of(p.Backend)
		if err := b.AnyDoubt(); err != nil {
			return err
		}
		late := b.Unawaited()
		if len(late) > 0 {
			finding := orderCause(p.Backend, late)
			use := late[0].Use
			finding.Related = append(finding.Related, diag.Label{Span: use.Span, Text: late[0].Library.Name + " includes this"})
			finding.Consequence = "a clean build would stop: " + use.Path + ": No such file or directory"
			if !slices.ContainsFunc(late, func(u build.Unawaited) bool { return u.NeverMade }) {
				finding.Level, finding.Consequence = diag.Warning, "a clean build might stop: "+use.Path+": No such file or directory"
			}
			reportAt(p, use.Step.Call, finding)
			return nil
		}
		for _, target := range b.TableGenTargets() {
			if len(target.Files) == 0 && len(build.Ungenerated(p.Backend)) == 0 {
				reportAt(p, target.Call, diag.Finding{
					Subject: target.Name.Text, Message: "add_public_tablegen_target has no tablegen() before it", At: commandOf(target.Call),
					Consequence: "cmake would stop: Requires tablegen() definitions as TABLEGEN_OUTPUT", Help: "remove it until there is one",
				})
			}
		}
		for _, dangling := range b.DanglingDependencies() {
			word := dangling.Word
			reportAt(p, dangling.Library.Call, diag.Finding{
				Subject: word.Text, Message: fmt.Sprintf("%s depends on %s, which is not a target", dangling.Library.Name, word.Text),
				At: diag.Label{Span: word.Span}, Help: "name the target of add_public_tablegen_target, or remove the dependency",
				Consequence: fmt.Sprintf("cmake would stop: The dependency target %q of target %q does not exist", word.Text, dangling.Library.Name),
			}, word)
		}
		return nil
	},
}

// orderCause finds the line that is out of place.
func orderCause(backend *model.Backend, late []build.Unawaited) diag.Finding {
	b := build.Of(backend)
	step, library := late[0].Use.Step, late[0].Library
	targets := slices.DeleteFunc(b.TableGenTargets(), func(t *cmakescan.Target) bool { return t.Dir != step.Dir })
	last, inOrder := b.LastStep(step.Dir)
	afterSteps := func(line string) []diag.Edit {
		if !inOrder {
			return nil
		}
		return last.LineAfter(line)
	}
	if len(targets) == 0 {
		name := backend.Name + "CommonTableGen"
		if dangling := b.DanglingDependencies(); len(dangling) > 0 {
			name = dangling[0].Word.Text
		}
		line := "add_public_tablegen_target(" + name + ")"
		return diag.Finding{
			Subject: "absent", Message: "no add_public_tablegen_target follows the tablegen() lines", At: commandOf(last.Call),
			Help: "add " + line + " after them, above the libraries", Fix: afterSteps(line),
		}
	}
	target := targets[len(targets)-1]
	finding := diag.Finding{Subject: target.Name.Text, At: commandOf(target.Call), Fix: target.Move(afterSteps)}
	if target.Order < step.Order {
		finding.Message = "add_public_tablegen_target comes before the tablegen() of " + filepath.Base(step.Output.Name)
		finding.Help, finding.Related = "keep every tablegen() above it, and the libraries below it", related(step.Output.Word.Span, "generated too late")
		return finding
	}
	finding.Message = "add_public_tablegen_target comes after " + library.Name + " is declared"
	finding.Help = "move it above the libraries and add_subdirectory"
	if target.Order < library.Order { // in a folder that the library's does not inherit from
		finding.Message = library.Name + " does not depend on " + target.Name.Text
		finding.At, finding.Help, finding.Fix = nameOf(library), "add DEPENDS "+target.Name.Text, nil
	}
	return finding
}
