package cppscan

import "sync"

// The limits of what shapes keeps: the bytes of one text, and how many texts.
const maxShape, maxShapes = 96, 1 << 14

// shapes holds the trees of short texts. Without their names, most declarations and small bodies are one of a few.
var shapes = shapeCache{trees: map[string]*syntax{}}

type shapeCache struct {
	mu    sync.RWMutex
	trees map[string]*syntax
}

func (c *shapeCache) find(text []byte) *syntax {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.trees[string(text)]
}

func (c *shapeCache) add(text []byte, tree *syntax) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.trees) == maxShapes {
		clear(c.trees)
	}
	c.trees[string(text)] = tree
}
