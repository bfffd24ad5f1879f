package tdscan

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"iter"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// tblgen returns the path of llvm-tblgen-VERSION, or skips the test.
func tblgen(tb testing.TB, version string) string {
	tb.Helper()
	path, err := exec.LookPath("llvm-tblgen-" + version)
	if err != nil {
		if version == "22" {
			lacking(tb, "llvm-tblgen-22 is not installed")
		}
		tb.Skipf("llvm-tblgen-%s is not installed", version)
	}
	return path
}

func lacking(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("BACKENDLINT_REQUIRE_TOOLCHAIN") == "1" {
		tb.Fatal(what)
	}
	tb.Skip(what)
}

func tblgenCommand(tb testing.TB, program, action string, options Options) *exec.Cmd {
	tb.Helper()
	args := []string{action, options.Root}
	for _, dir := range options.IncludeDirs {
		args = append(args, "-I", dir)
	}
	for _, macro := range options.Macros {
		args = append(args, "-D", macro)
	}
	return exec.CommandContext(tb.Context(), program, args...)
}

func referenceDump(t *testing.T, program string, options Options) []byte {
	t.Helper()
	var stderr strings.Builder
	command := tblgenCommand(t, program, "--dump-json", options)
	command.Stderr = &stderr
	text, err := command.Output()
	if err != nil {
		t.Fatalf("llvm-tblgen refuses it: %v\n%s", err, stderr.String())
	}
	return text
}

// dump is the output of --dump-json, by record and field.
type dump struct {
	records map[string]map[string][]byte
	digests map[string]string
}

// members splits a compact JSON object. A real decoder takes minutes on the largest dumps.
func members(object []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		depth, start, colon := 0, 1, 0
		for i := 1; i < len(object); i++ {
			switch c := object[i]; {
			case c == '"':
				for i++; object[i] != '"'; i++ {
					if object[i] == '\\' {
						i++
					}
				}
			case c == '{' || c == '[':
				depth++
			case depth == 0 && c == ':':
				colon = i
			case depth == 0 && (c == ',' || c == '}'):
				if !yield(string(object[start+1:colon-1]), object[colon+1:i]) {
					return
				}
				start = i + 1
			case c == '}' || c == ']':
				depth--
			}
		}
	}
}

func readDump(text []byte) dump {
	d := dump{map[string]map[string][]byte{}, map[string]string{}}
	for name, record := range members(text) {
		if !strings.HasPrefix(name, "!") {
			fields := maps.Collect(members(record))
			delete(fields, "!locs") // older versions have none
			delete(fields, "!name")
			d.records[name] = fields
		}
	}
	return d
}

var anonymousName = regexp.MustCompile(`anonymous_\d+\w?`)

// canonical puts in place of each anonymous record's number a digest of its content.
func (d dump) canonical(text []byte) []byte {
	if !bytes.Contains(text, []byte("anonymous_")) {
		return text
	}
	return anonymousName.ReplaceAllFunc(text, func(name []byte) []byte {
		if d.records[string(name)] == nil || !bytes.Contains(text, []byte(`"def":"`+string(name)+`"`)) {
			return append([]byte("anonymous_"), bytes.TrimLeft(name[len("anonymous_"):], "0123456789")...)
		}
		return []byte("anonymous_" + d.digest(string(name)))
	})
}

func (d dump) digest(name string) string {
	digest, ok := d.digests[name]
	if !ok {
		d.digests[name] = "cycle"
		hash := sha256.New()
		for _, field := range slices.Sorted(maps.Keys(d.records[name])) {
			hash.Write([]byte(field))
			hash.Write(d.canonical(d.records[name][field]))
		}
		digest = fmt.Sprintf("%x", hash.Sum(nil)[:8])
		d.digests[name] = digest
	}
	return digest
}

// wantSameRecords compares every field of every def. Those whose names hold the number of an
// anonymous record are matched by content.
func wantSameRecords(t *testing.T, set *Set, text, reference []byte) {
	t.Helper()
	ours, theirs := readDump(text), readDump(reference)
	differences := map[string]int{}
	differ := func(topic, format string, args ...any) {
		if differences[topic]++; differences[topic] == 1 && len(differences) <= 30 {
			t.Errorf(format, args...)
		}
	}
	numbered := map[string]int{}
	for name, fields := range theirs.records {
		switch {
		case anonymousName.MatchString(name):
			numbered[theirs.digest(name)]++
		case ours.records[name] == nil:
			differ("missing", "%s is missing", name)
		case len(fields) != len(ours.records[name]):
			differ("fields", "%s has %d fields, want %d", name, len(ours.records[name]), len(fields))
		}
	}
	for _, r := range set.Records() {
		name := r.Name()
		if anonymousName.MatchString(name) {
			if numbered[ours.digest(name)]--; numbered[ours.digest(name)] < 0 {
				differ("anonymous", "llvm-tblgen has no record like %s, of %s", name, ours.records[name]["!superclasses"])
			}
			continue
		}
		for field, value := range ours.records[name] {
			got, want := ours.canonical(value), theirs.canonical(theirs.records[name][field])
			if !bytes.Equal(got, want) {
				at := 0
				for at < min(len(got), len(want)) && got[at] == want[at] {
					at++
				}
				at = max(at-60, 0)
				differ(field, "%s.%s, from byte %d:\n got %.300s\nwant %.300s", name, field, at, got[at:], want[at:])
			}
		}
	}
	if len(differences) > 0 {
		t.Errorf("differences: %v", differences)
	}
}
