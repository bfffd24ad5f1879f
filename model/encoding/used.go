package encoding

import "backendlint/model/code"

// IsUsed reports whether the backend's C++ uses the encoder that TableGen writes. If not, a mistake in Inst does no harm.
func (s *Set) IsUsed() bool {
	return s.ISA.Feeds("gen-emitter") && code.Of(s.ISA.Backend).Mentions("getBinaryCodeForInstr")
}

// UsesHWEncoding reports whether the encoder takes the number of a register from its record.
func (s *Set) UsesHWEncoding() bool {
	return s.IsUsed() && s.ISA.HookSays("getMachineOpValue", "getEncodingValue")
}
