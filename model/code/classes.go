package code

import (
	"slices"

	"backendlint/cppscan"
)

// Leaves returns those of the classes that none of the others derives from.
func (c *Code) Leaves(classes []*cppscan.Class) []*cppscan.Class {
	return slices.DeleteFunc(slices.Clone(classes), func(class *cppscan.Class) bool {
		return slices.ContainsFunc(classes, func(other *cppscan.Class) bool {
			return other.Name != class.Name && slices.Contains(c.Lineage(other.Name), class.Name)
		})
	})
}

// Member returns the nearest declaration of a member in a class or its bases in the backend, or nil.
func (c *Code) Member(class, name string) *cppscan.Decl {
	for _, owner := range c.Lineage(class) {
		for _, decl := range c.Named(name) {
			if decl.Parent != nil && decl.Parent.Name == owner {
				return decl
			}
		}
	}
	return nil
}

// Constructors returns the definitions that construct a class: its own or, if it only inherits them, its base's.
func (c *Code) Constructors(class string) []*cppscan.Function {
	for _, owner := range c.Lineage(class) {
		if constructors := c.Methods(owner, owner); len(constructors) > 0 || c.Member(owner, owner) != nil {
			return constructors
		}
	}
	return nil
}
