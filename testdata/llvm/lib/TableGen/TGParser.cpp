// The two ways to write a range of bits: in a `let ... in`, and in a body.
bool TGParser::ParseOptionalRangeList(SmallVectorImpl<unsigned> &Ranges);
bool TGParser::ParseOptionalBitList(SmallVectorImpl<unsigned> &Ranges);
