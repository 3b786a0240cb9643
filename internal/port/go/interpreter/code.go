// Code objects: their instructions, their exception tables and their lines.

package main

import (
	"slices"

	"genmirror/objects"
)

// Code is a compiled function, class body or module.
type Code struct {
	objects.ObjectHead
	argCount, positionalOnly, keywordOnly int
	stackSize, flags, firstLine           int
	filename, name, qualname              *Str
	consts, nameStrings, variables        *Tuple
	bytecode, variableKinds, lineTable    string

	// instructions has an entry for each code unit, so that positions are CPython's.
	instructions []instruction
	// quickened has, for each place, the first instruction from there that does anything.
	quickened []instruction
	handlers  []handler
	names     []name
	// firstResume is where the body starts, after the setting up of cells and generators.
	firstResume int
	// exactArgs is argCount if the parameters are all plain positional ones, and else -1.
	exactArgs     int
	variableCount int
	freeFrames    freeList[frame]
}

// An opcode is CPython's number for it. cpython.go has the constants.
type opcode uint8

type instruction struct {
	// quick is what the eval loop runs: op, or one of the opcodes in quicken.go.
	op, quick opcode
	arg       int
	// at is its place, and after is the place past its inline cache.
	at, after int
	// next and target are where it goes on and where it branches, past any plain jumps.
	next, target *instruction
	// plain is what to run if the quick way fails.
	plain *instruction

	// These are its argument, looked up in advance.
	constant Object
	name     *name
	formula  *formula
	site     *callSite
}

// A handler is a row of the exception table.
type handler struct {
	start, end, target, level int
	wantsLasti                bool
}

const (
	coOptimized   = 0x1
	coVarargs     = 0x4
	coVarkeywords = 0x8

	kindFree = 0x80
)

var codeType = newType("code", objectType)

func (*Code) class() *Type { return codeType }

// GetFlags makes a Code an objects.CodeObject.
func (c *Code) GetFlags() int { return c.flags }

func (c *Code) traverse(visit func(Object)) {
	visitAll([]Object{c.consts, c.nameStrings, c.variables, c.filename, c.name, c.qualname}, visit)
}

func init() {
	getter(codeType, "co_name", func(c *Code) Object { return c.name })
	getter(codeType, "co_qualname", func(c *Code) Object { return c.qualname })
	getter(codeType, "co_filename", func(c *Code) Object { return c.filename })
	intGetter(codeType, "co_firstlineno", func(c *Code) int { return c.firstLine })
	intGetter(codeType, "co_flags", func(c *Code) int { return c.flags })
}

func (c *Code) decode(exceptionTable string) {
	bytecode := c.bytecode
	c.instructions = make([]instruction, len(bytecode)/2)
	for at, extension := 0, 0; at < len(c.instructions); at = c.instructions[at].after {
		op, arg := opcode(bytecode[2*at]), extension<<8|int(bytecode[2*at+1])
		c.instructions[at] = instruction{op: op, arg: arg, at: at, after: at + 1 + int(opcodes[op].caches)}
		extension = 0
		if op == opExtendedArg {
			extension = arg
		}
	}
	c.exactArgs = c.argCount
	if c.keywordOnly > 0 || c.flags&(coVarargs|coVarkeywords) != 0 {
		c.exactArgs = -1
	}
	c.variableCount = len(c.variables.items)
	c.firstResume = slices.IndexFunc(c.instructions, func(in instruction) bool { return in.op == opResume })
	for _, text := range c.nameStrings.items {
		c.names = append(c.names, name{Str: text.(*Str)})
	}
	c.quicken()

	// Each number has six bits to a byte, the highest first.
	next := func() (n int) {
		for more := true; more; exceptionTable = exceptionTable[1:] {
			n, more = n<<6|int(exceptionTable[0]&63), exceptionTable[0]&64 != 0
		}
		return n
	}
	for exceptionTable != "" {
		start, size, target, levelAndLasti := next(), next(), next(), next()
		c.handlers = append(c.handlers, handler{start, start + size, target, levelAndLasti >> 1, levelAndLasti&1 != 0})
	}
}

func (c *Code) variableName(index int) string { return c.variables.items[index].(*Str).text }

// line returns the line of a code unit, or -1 if it has none. CPython's
// InternalDocs/code_objects.md describes the table.
func (c *Code) line(unit int) int {
	const oneLine, noColumns, long, noLocation = 10, 13, 14, 15
	line := c.firstLine
	for i, first := range []byte(c.lineTable) {
		if first&0x80 == 0 {
			continue
		}
		form := int(first >> 3 & 15)
		if form == noColumns || form == long {
			line += signedVarint(c.lineTable[i+1:])
		} else if oneLine <= form && form < noColumns {
			line += form - oneLine
		}
		if unit -= int(first&7) + 1; unit < 0 && form != noLocation {
			return line
		} else if unit < 0 {
			break
		}
	}
	return -1
}

// signedVarint has six bits to a byte, the lowest first, and the sign in bit 0.
func signedVarint(data string) int {
	n := 0
	for i := 0; i == 0 || data[i-1]&64 != 0; i++ {
		n |= int(data[i]&63) << (6 * i)
	}
	if n&1 != 0 {
		return -(n >> 1)
	}
	return n >> 1
}
