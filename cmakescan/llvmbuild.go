package cmakescan

import (
	"strings"

	"backendlint/internal/source"
)

// LLVMBuildName is the name of the file in which llvm-build finds a folder's components.
const LLVMBuildName = "LLVMBuild.txt"

// LLVMBuild is a parsed LLVMBuild.txt: Python's INI format, with lists split at white space.
type LLVMBuild struct {
	File     *source.File
	Sections []*Section
	Errors   []SyntaxError
}

// Section is [common] or a [component_N].
type Section struct {
	Name     Word
	Settings []*Setting
}

// Setting is one key with its values.
type Setting struct {
	Key    Word // its text is in lower case
	Values []Word
}

// Setting returns the setting of a key, or nil. The section may be nil.
func (s *Section) Setting(key string) *Setting {
	var last *Setting
	if s != nil {
		for _, setting := range s.Settings {
			if setting.Key.Text == key {
				last = setting
			}
		}
	}
	return last
}

// List returns the values of a key.
func (s *Section) List(key string) []Word {
	if setting := s.Setting(key); setting != nil {
		return setting.Values
	}
	return nil
}

// Value returns the first value of a key, or the zero Word.
func (s *Section) Value(key string) Word {
	if values := s.List(key); len(values) > 0 {
		return values[0]
	}
	return Word{}
}

// Common returns the [common] section, or nil.
func (b *LLVMBuild) Common() *Section {
	for _, section := range b.Sections {
		if section.Name.Text == "common" {
			return section
		}
	}
	return nil
}

// Heading returns the name of the first section, or else the first line.
func (b *LLVMBuild) Heading() source.Span {
	if len(b.Sections) == 0 {
		return b.File.LineSpan(1)
	}
	return b.Sections[0].Name.Span
}

// SubdirectoriesKey returns the place of that setting, or else Heading.
func (b *LLVMBuild) SubdirectoriesKey() source.Span {
	if setting := b.Common().Setting("subdirectories"); setting != nil {
		return setting.Key.Span
	}
	return b.Heading()
}

// Components returns the sections that llvm-build takes for components.
func (b *LLVMBuild) Components() []*Section {
	var components []*Section
	for _, section := range b.Sections {
		if strings.HasPrefix(section.Name.Text, "component_") {
			components = append(components, section)
		}
	}
	return components
}

// ParseLLVMBuild reads an LLVMBuild.txt. After an error it goes on with the next line.
func ParseLLVMBuild(file *source.File) *LLVMBuild {
	build := &LLVMBuild{File: file}
	var section *Section
	var setting *Setting
	settingIndent := 0
	for number := 1; number <= file.LineCount(); number++ {
		line := file.LineSpan(number)
		words := fields(line)
		if len(words) == 0 {
			continue
		}
		indent := words[0].Span.Start - line.Start
		content := words[0].Span.To(words[len(words)-1].Span)
		text := content.Text()
		separator, closing := strings.IndexAny(text, "=:"), strings.IndexByte(text, ']')
		switch {
		case setting != nil && indent > settingIndent:
			setting.Values = append(setting.Values, words...)
		case text[0] == '[' && closing > 1:
			section, setting = &Section{Name: wordAt(file.Span(content.Start+1, content.Start+closing))}, nil
			build.Sections = append(build.Sections, section)
		case section == nil:
			build.fail(content, "this line comes before any [section]")
		case separator < 1:
			build.fail(content, "this line is neither `key = value` nor indented to continue one")
		default:
			key := wordAt(file.Span(content.Start, content.Start+len(strings.TrimRight(text[:separator], " \t"))))
			key.Text = strings.ToLower(key.Text)
			setting, settingIndent = &Setting{key, fields(file.Span(content.Start+separator+1, content.End))}, indent
			section.Settings = append(section.Settings, setting)
		}
	}
	return build
}

func (b *LLVMBuild) fail(at source.Span, message string) {
	if len(b.Errors) < maxSyntaxErrors {
		b.Errors = append(b.Errors, SyntaxError{At: at, Message: message})
	}
}

func wordAt(span source.Span) Word { return Word{Text: span.Text(), Span: span} }

// fields splits a line at white space, up to a comment.
func fields(line source.Span) []Word {
	var words []Word
	text := line.File.Text
	for start := line.Start; start < line.End; start++ {
		if isSpace(text[start]) {
			continue
		}
		if text[start] == ';' || text[start] == '#' && len(words) == 0 {
			break
		}
		end := start
		for end < line.End && !isSpace(text[end]) {
			end++
		}
		words = append(words, wordAt(line.File.Span(start, end)))
		start = end
	}
	return words
}
