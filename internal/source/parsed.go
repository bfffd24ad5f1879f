package source

// Parsed makes parse run at most once for each File. The result lives as long as the File, so a
// run that sees the same File again, as after an edit of another one, pays nothing.
func Parsed[T any](parse func(*File) T) func(*File) T {
	key := new(byte)
	return func(file *File) T {
		parsed, _ := file.parsed.Value(key, func() any { return parse(file) }).(T)
		return parsed
	}
}
