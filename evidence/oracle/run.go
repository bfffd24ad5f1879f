package oracle

import (
	"cmp"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"backendlint/evidence/fixture"
	"backendlint/rules"
)

// runDriver gives the built backend the variant's input.
func (b *build) runDriver(backend fixture.Tree) error {
	switch {
	case b.Shared:
		return nil
	case b.Assemble != "":
		_, disassembles := backend["Disassembler/CMakeLists.txt"]
		return b.assemble(disassembles)
	case b.Disassemble != "":
		return b.disassemble(b.Disassemble)
	}
	if err := b.emit("", []rules.Stage{rules.StartUp}); err != nil {
		return err
	}
	if err := b.emit("define void @f() { ret void }", []rules.Stage{rules.StartUp, rules.CodeGen}); err != nil {
		return err
	}
	return b.emit(cmp.Or(b.IR, b.project["program.ll"]), []rules.Stage{rules.CodeGen})
}

// emit turns input into each type of file that the variant wants.
func (b *build) emit(input string, stages []rules.Stage, flags ...string) error {
	fileTypes := []string{"asm", "obj"}
	if b.FileType != "" {
		fileTypes = []string{b.FileType}
	}
	for _, fileType := range fileTypes {
		emitted, warnings, err := b.execute(b.driver(input, append(flags, "-filetype="+fileType)...), stages...)
		if err != nil {
			return err
		}
		if b.Output.Warnings = warnings; fileType == "obj" {
			b.Output.Object = []byte(emitted)
		} else {
			b.Output.Assembly = emitted
		}
	}
	return nil
}

func (b *build) assemble(disassembles bool) error {
	err := b.emit(b.Assemble, []rules.Stage{rules.CodeGen}, "-assemble")
	if b.Invalid && errors.Is(err, errStepFailed) && !b.Crashed {
		b.Output.Warnings, b.Failed, b.Log = b.Log, nil, ""
		return nil
	}
	if err != nil || !disassembles || b.Output.Object == nil {
		return err
	}
	return b.disassemble(string(b.Output.Object))
}

func (b *build) disassemble(code string) (err error) {
	b.Output.Disassembly, _, err = b.execute(b.driver(code, "-disassemble"), rules.CodeGen)
	return err
}

// driver limits the processor time and memory, because some faults make it loop.
func (b *build) driver(input string, flags ...string) *exec.Cmd {
	args := append([]string{"sh", "-c", `ulimit -c 0; ulimit -S -t 3; ulimit -v 4000000; exec build/driver "$@"`, "llc"}, flags...)
	if !slices.ContainsFunc(b.Flags, func(flag string) bool { return strings.HasPrefix(flag, "-mtriple") }) {
		args = append(args, "-mtriple="+b.arch())
	}
	for _, flag := range b.Flags {
		args = append(args, b.borrowIn(flag))
	}
	cmd := b.command(b.dir, args...)
	cmd.Stdin = strings.NewReader(input)
	return cmd
}
