package cppscan

import "math/bits"

// chunks is the number of equal parts into which a wordIndex cuts a file.
const chunks = 64

// wordIndex tells whether a file may hold an identifier, and in which of its chunks. Most questions
// about most files end at the filter, and the rest read a small part of the text.
type wordIndex struct {
	filter    []uint64 // a Bloom filter
	places    []uint64 // the same, with a bit for each chunk
	chunkBits int
}

func newWordIndex(textSize int) wordIndex {
	size := 1 << bits.Len(uint(textSize/256+32))
	w := wordIndex{filter: make([]uint64, size), places: make([]uint64, size), chunkBits: bits.Len(uint(textSize / chunks))}
	w.add(token{})
	return w
}

func hashOf(word string) uint64 {
	var hash uint64
	for i := range len(word) {
		hash = hash*131 + uint64(word[i])
	}
	return (hash + 1) * 0x9e3779b97f4a7c15
}

func (w *wordIndex) slots(hash uint64) (first, second, mask uint64) {
	last := uint64(len(w.filter) - 1)
	return hash >> 24 & last, hash >> 33 & last, 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>18&63)
}

func (w *wordIndex) add(word token) {
	first, second, mask := w.slots(hashOf(word.text))
	chunk := uint64(1) << (word.start >> w.chunkBits)
	w.filter[first] |= mask
	w.places[first] |= chunk
	w.places[second] |= chunk
}

// chunksOf returns a bit for each chunk in which word may start.
func (w *wordIndex) chunksOf(word string) uint64 {
	first, second, mask := w.slots(hashOf(word))
	if w.filter[first]&mask != mask {
		return 0
	}
	return w.places[first] & w.places[second]
}

func (w *wordIndex) mayHold(word string) bool { return w.chunksOf(word) != 0 }
