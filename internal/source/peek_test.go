package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestPeekAndHoldsKeepNothing(t *testing.T) {
	files, path := NewFS(), filepath.Join(t.TempDir(), "a.h")
	if _, err := files.Holds(path, "one"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("of an absent file: %v", err)
	}
	for _, text := range []string{"one", "two"} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		file, err := files.Peek(path)
		if holds, _ := files.Holds(path, "one"); err != nil || file.Text != text || holds != (text == "one") {
			t.Errorf("with %s: %v, %v, %v", text, file, err, holds)
		}
	}
	if holds, _ := files.With(Overlay{path: NewFile(path, "three")}).Holds(path, "three"); !holds {
		t.Error("the overlay was not searched")
	}
}
