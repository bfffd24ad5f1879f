package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLines(t *testing.T) {
	f := NewFile("/f", BOM+"\r\n\tone\r\ntwo")
	word := f.Span(strings.Index(f.Text, "one"), strings.Index(f.Text, "one")+3)
	if word.Line() != 2 || word.Indent() != "\t" || word.Lines().Text() != "\tone\r\n" || f.Top().Text() != "\tone" {
		t.Errorf("line %d, indent %q, lines %q, top %q", word.Line(), word.Indent(), word.Lines().Text(), f.Top().Text())
	}
	if f.LineSpan(1).Text() != "" || f.LineSpan(3).Lines().Text() != "two" {
		t.Error("the first line holds the BOM, or the last is cut")
	}
	if first := word.To(f.LineSpan(3)).FirstLine(); first != word || word.FirstLine() != word {
		t.Errorf("the first line of a span is %q", first.Text())
	}
}

func TestReadRefusesWhatIsNotText(t *testing.T) {
	dir := t.TempDir()
	for name, size := range map[string]int64{"binary": 1, "huge": MaxFileSize + 1, "Empty": 0} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o644), os.Truncate(path, size)); err != nil {
			t.Fatal(err)
		}
	}
	files := NewFS()
	for name, cause := range map[string]string{"binary": "NUL", "huge": "limit", ".": "not a regular file"} {
		if _, err := files.Read(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := files.Read(filepath.Join(dir, "Empty", "below")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a path through a file: %v", err)
	}
	if len(files.Failures()) != 3 {
		t.Errorf("failures: %v", files.Failures())
	}
	if !files.IsFile(filepath.Join(dir, "Empty")) || files.IsFile(filepath.Join(dir, "empty")) {
		t.Error("letter case is not exact")
	}
}

func TestOverlay(t *testing.T) {
	dir := t.TempDir()
	old := filepath.Join(dir, "old")
	if err := os.WriteFile(old, []byte("text"), 0o644); err != nil {
		t.Fatal(err)
	}
	overlay := Overlay{old: nil}
	overlay.Set(filepath.Join(dir, "sub", "new"), "new")
	disk := NewFS()
	view := disk.With(overlay)
	if entries, _ := view.List(dir); !slices.Equal(entries, []Entry{{"sub", true}}) || !view.IsFile(filepath.Join(dir, "sub", "new")) {
		t.Errorf("entries: %v", entries)
	}
	if _, err := view.Read(old); !errors.Is(err, fs.ErrNotExist) || !disk.IsFile(old) {
		t.Errorf("the deleted file: %v", err)
	}
}
