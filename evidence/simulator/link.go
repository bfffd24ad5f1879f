// Package simulator links and runs an object file of MyISA. It is the hardware, the linker and the
// ABI that the reference backend was written for, so it does not change when a backend is edited.
package simulator

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
)

// The memory map. Both halves of the base are set, so that a lost half of an address shows.
const (
	base       = 0x1234_8000
	memorySize = 1 << 20
	stackSize  = 1 << 19
	// The addresses of undefined functions start at library, and a call ends by returning to exit.
	library = base - 0x4000
	exit    = library - 4
)

// The relocations, numbered as in MyISAELFObjectWriter.cpp.
const (
	relocNone = iota
	reloc32
	relocPC32
	relocHi16
	relocLo16
	relocBranch16
	relocJump24
)

var le = binary.LittleEndian

// Program is a linked object.
type Program struct {
	image     []byte
	symbols   map[string]uint32
	undefined map[uint32]string // by the address that stands for each
}

// Link lays out the sections of object, and applies its relocations.
func Link(object []byte) (*Program, error) {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil, err
	}
	if file.Class != elf.ELFCLASS32 || file.Data != elf.ELFDATA2LSB {
		return nil, fmt.Errorf("the object is %s and %s", file.Class, file.Data)
	}
	p := &Program{symbols: map[string]uint32{}, undefined: map[uint32]string{}}
	starts, err := p.layOut(file)
	if err != nil {
		return nil, err
	}
	addresses, err := p.resolve(file, starts)
	if err != nil {
		return nil, err
	}
	for _, section := range file.Sections {
		start, loaded := starts[elf.SectionIndex(section.Info)]
		if section.Type == elf.SHT_REL {
			return nil, errors.New("the relocations have no addends")
		}
		if section.Type != elf.SHT_RELA || !loaded { //nolint:misspell // ELF's own word
			continue
		}
		relocations := make([]elf.Rela32, section.Size/12)
		if err := binary.Read(section.Open(), le, relocations); err != nil {
			return nil, err
		}
		for _, r := range relocations {
			if err := p.relocate(elf.R_TYPE32(r.Info), start+r.Off, addresses[elf.R_SYM32(r.Info)]+uint32(r.Addend)); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// layOut returns the address of each section that is loaded.
func (p *Program) layOut(file *elf.File) (map[elf.SectionIndex]uint32, error) {
	starts := map[elf.SectionIndex]uint32{}
	for i, section := range file.Sections {
		if section.Flags&elf.SHF_ALLOC == 0 {
			continue
		}
		for uint64(len(p.image))%max(section.Addralign, 1) != 0 {
			p.image = append(p.image, 0)
		}
		if uint64(len(p.image))+section.Size > memorySize-stackSize {
			return nil, errors.New("the program does not fit in memory")
		}
		data := make([]byte, section.Size)
		if section.Type != elf.SHT_NOBITS {
			if err := binary.Read(section.Open(), le, data); err != nil {
				return nil, err
			}
		}
		starts[elf.SectionIndex(i)] = base + uint32(len(p.image))
		p.image = append(p.image, data...)
	}
	return starts, nil
}

// resolve returns the address of each symbol, by its number.
func (p *Program) resolve(file *elf.File, starts map[elf.SectionIndex]uint32) (map[uint32]uint32, error) {
	symbols, err := file.Symbols()
	addresses := map[uint32]uint32{}
	for i, symbol := range symbols {
		address := starts[symbol.Section] + uint32(symbol.Value)
		if symbol.Section == elf.SHN_UNDEF {
			address = library + 4*uint32(len(p.undefined))
			p.undefined[address] = symbol.Name
		}
		addresses[uint32(i+1)], p.symbols[symbol.Name] = address, address // Symbols leaves out number 0
	}
	return addresses, err
}

func (p *Program) relocate(kind, place, target uint32) error {
	if int(place-base)+4 > len(p.image) {
		return fmt.Errorf("a relocation at %#x is outside the program", place)
	}
	words := uint32(int32(target-place) / 4)
	var value, mask uint32
	switch kind {
	case relocNone:
	case reloc32:
		value, mask = target, 0xffff_ffff
	case relocPC32:
		value, mask = target-place, 0xffff_ffff
	case relocHi16:
		value, mask = target>>16, 0xffff
	case relocLo16:
		value, mask = target, 0xffff
	case relocBranch16:
		value, mask = words, 0xffff
	case relocJump24:
		value, mask = words, 0xff_ffff
	default:
		return fmt.Errorf("there is no relocation %d", kind)
	}
	word := p.image[place-base:]
	le.PutUint32(word, le.Uint32(word)&^mask|value&mask)
	return nil
}
