// Reading a .pyc file, which holds a code object in the format of `marshal`.

package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"unicode/utf8"

	"genmirror/objects"
)

const (
	pycMagic      = "\x2b\x0e\r\n" // Python 3.14
	pycHeaderSize = 16
	// flagRef marks an object that a later part of the file may refer to.
	flagRef = 0x80
)

// Bytes is a bytes object. Only the loader has any use for one.
type Bytes struct {
	objects.ObjectHead
	data string
}

type reader struct {
	data []byte
	refs []Object
}

func loadCode(pyc []byte) *Code {
	r := reader{data: pyc}
	r.expect(bytes.HasPrefix(r.take(pycHeaderSize), []byte(pycMagic)))
	code := read[*Code](&r)
	decrefAll(r.refs)
	return code
}

func (r *reader) expect(ok bool) {
	if !ok {
		panic(stop{statusRefused, "the program is not a whole .pyc file of Python 3.14"})
	}
}

func (r *reader) take(n int) []byte {
	r.expect(0 <= n && n <= len(r.data))
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() int  { return int(r.take(1)[0]) }
func (r *reader) int32() int { return int(int32(binary.LittleEndian.Uint32(r.take(4)))) }

func read[T Object](r *reader) T {
	o, ok := r.object().(T)
	r.expect(ok)
	return o
}

func (r *reader) object() Object {
	kind := r.byte()
	if kind&flagRef == 0 {
		return r.objectOfKind(kind)
	}
	index := len(r.refs)
	r.refs = append(r.refs, nil)
	o := r.objectOfKind(kind &^ flagRef)
	r.refs[index] = newRef(o)
	return o
}

func (r *reader) objectOfKind(kind int) Object {
	switch kind {
	case 'N':
		return None
	case 'F', 'T':
		return newBool(kind == 'T')
	case 'i':
		return newInt(r.int32())
	case 'l':
		return r.long()
	case 'g':
		return newFloat(math.Float64frombits(binary.LittleEndian.Uint64(r.take(8))))
	case 's':
		return &Bytes{static, string(r.take(r.int32()))}
	case 'z', 'Z':
		return r.str(r.byte())
	case 'a', 'A', 't', 'u':
		return r.str(r.int32())
	case ')':
		return r.tuple(r.byte())
	case '(':
		return r.tuple(r.int32())
	case ':':
		return newRecord(sliceType, r.object(), r.object(), r.object())
	case 'c':
		return r.code()
	case 'r':
		index := r.int32()
		r.expect(0 <= index && index < len(r.refs) && r.refs[index] != nil)
		return newRef(r.refs[index])
	case '>':
		return newRecord(frozensetType, r.tuple(r.int32()))
	case 'y':
		r.take(16)
		return lacks("complex numbers")
	}
	r.expect(kind == '.')
	return lacks("Ellipsis")
}

// long reads an int that is stored as digits of 15 bits, the lowest first.
func (r *reader) long() Object {
	count := r.int32()
	digits, n := r.take(2*max(count, -count)), 0
	for i := len(digits) - 2; i >= 0; i -= 2 {
		if n > math.MaxInt>>15 {
			return lacks(bigIntegers)
		}
		n = n<<15 | int(binary.LittleEndian.Uint16(digits[i:]))
	}
	if count < 0 {
		n = -n
	}
	return newInt(n)
}

func (r *reader) str(size int) Object {
	text := r.take(size)
	if !utf8.Valid(text) {
		return lacks("strings with surrogates")
	}
	return newStr(string(text))
}

func (r *reader) tuple(size int) *Tuple {
	var items []Object
	for range size {
		items = append(items, r.object())
	}
	return newTuple(items...)
}

func (r *reader) code() *Code {
	c := alloc(&Code{})
	c.argCount, c.positionalOnly, c.keywordOnly = r.int32(), r.int32(), r.int32()
	c.stackSize, c.flags = r.int32(), r.int32()
	c.bytecode = read[*Bytes](r).data
	c.consts, c.nameStrings, c.variables = read[*Tuple](r), read[*Tuple](r), read[*Tuple](r)
	c.variableKinds = read[*Bytes](r).data
	c.filename, c.name, c.qualname = read[*Str](r), read[*Str](r), read[*Str](r)
	c.firstLine = r.int32()
	c.lineTable = read[*Bytes](r).data
	c.decode(read[*Bytes](r).data)
	return c
}
