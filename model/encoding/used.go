package encoding

import "backendlint/model/build"

// IsUsed reports whether the backend's C++ uses the encoder that TableGen writes. If not, a mistake in Inst does no harm.
func (s *Set) IsUsed() bool {
	step := s.ISA.Step("gen-emitter")
	return step != nil && len(build.UsesOf(s.ISA.Backend, step)) > 0
}

// UsesHWEncoding reports whether the encoder takes the number of a register from its record.
func (s *Set) UsesHWEncoding() bool {
	return s.IsUsed() && s.ISA.HookSays("getMachineOpValue", "getEncodingValue")
}
