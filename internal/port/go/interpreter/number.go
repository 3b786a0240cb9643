// None, bools, ints and floats.

package main

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"genmirror/objects"
)

// A Constant is None, True or False.
type Constant struct {
	objects.ObjectHead
	name string
	typ  *Type
}

var (
	None  = &Constant{static, "None", noneType}
	True  = &Constant{static, "True", boolType}
	False = &Constant{static, "False", boolType}
)

func (c *Constant) class() *Type { return c.typ }

// Float is a float. It holds nothing and is never reused, so Go's collector frees it.
type Float struct {
	objects.ObjectHead
	x float64
}

func newFloat(x float64) *Float { return &Float{static, x} }

func (*Float) class() *Type { return floatType }

const bigIntegers = "integers beyond 64 bits"

var (
	intType   = newType("int", objectType)
	boolType  = newType("bool", intType)
	floatType = newType("float", objectType)
)

// Int is an int. It is counted so that it can be reused, since Go would allocate for
// each one. It holds nothing, so only the checking build tracks it.
type Int struct {
	objects.ObjectHead
	n int
}

var freeInts freeList[Int]

const leastSmallInt = -5

// smallInts are shared, as they are in CPython.
var smallInts = func() (ints [262]Int) {
	for i := range ints {
		ints[i] = Int{static, leastSmallInt + i}
	}
	return ints
}()

func newInt(n int) *Int {
	if isSmall(n) {
		smallInt(n).Refcnt++
		return smallInt(n)
	}
	o := freeInts.get()
	o.Refcnt, o.GCIndex, o.n = 1, untracked, n
	if checking {
		alloc(o)
	}
	return o
}

func isSmall(n int) bool { return uint(n-leastSmallInt) < uint(len(smallInts)) }

// smallInt returns a borrowed reference.
func smallInt(n int) *Int { return &smallInts[n-leastSmallInt] }

// drop is decref, but quicker.
func (i *Int) drop() {
	if checking {
		decref(i)
	} else if i.Refcnt--; i.Refcnt == 0 {
		freeInts.put(i)
	}
}

func (*Int) class() *Type          { return intType }
func (*Int) traverse(func(Object)) {}

func newBool(b bool) Object {
	if b {
		return True
	}
	return False
}

func noneAsNil(o Object) Object {
	if o == None {
		return nil
	}
	return o
}

func newRefOrNone(o Object) Object {
	if o == nil {
		return None
	}
	return newRef(o)
}

func asInt(o Object) (int, bool) {
	if i, ok := o.(*Int); ok {
		return i.n, true
	} else if o == True {
		return 1, true
	}
	return 0, o == False
}

func asFloat(o Object) (float64, bool) {
	if n, ok := asInt(o); ok {
		if n != int(float64(n)) {
			refuse("floats mixed with an int that no float equals")
		}
		return float64(n), true
	}
	if f, ok := o.(*Float); ok {
		return f.x, true
	}
	return 0, false
}

func isNaN(o Object) bool {
	f, ok := o.(*Float)
	return ok && math.IsNaN(f.x)
}

func isZero(o Object) bool {
	f, isFloat := o.(*Float)
	n, isInt := asInt(o)
	return isInt && n == 0 || isFloat && f.x == 0
}

func isNumber(o Object) bool { return typeOf(o) == floatType || isInstance(o, intType) }

// intOperation returns false for what it leaves to numberOperation.
func intOperation(op operator, a, b int) (int, bool) {
	switch op {
	case add:
		return a + b, (a+b > a) == (b > 0)
	case subtract:
		return a - b, (a-b < a) == (b > 0)
	case multiply:
		high, low := bits.Mul(uint(max(a, -a)), uint(max(b, -b)))
		return a * b, high == 0 && low <= math.MaxInt
	case remainder:
		if b == 0 {
			return 0, false
		}
		r := a % b
		if r != 0 && r^b < 0 {
			r += b
		}
		return r, true
	case floorDivide:
		if b == 0 || a == math.MinInt {
			return 0, false
		}
		q := a / b
		if a^b < 0 && q*b != a {
			q--
		}
		return q, true
	}
	return 0, false
}

func numberOperation(op operator, left, right Object) (Object, error) {
	a, leftIsInt := asInt(left)
	b, rightIsInt := asInt(right)
	if (op == trueDivide || op == floorDivide || op == remainder) && isZero(right) {
		return nil, raise(zeroDivisionError, "division by zero")
	}
	if leftIsInt && rightIsInt && op != trueDivide {
		return otherIntOperation(op, a, b, typeOf(left) == boolType && typeOf(right) == boolType), nil
	}
	x, _ := asFloat(left)
	y, _ := asFloat(right)
	switch op {
	case add:
		return newFloat(x + y), nil
	case subtract:
		return newFloat(x - y), nil
	case multiply:
		return newFloat(x * y), nil
	case trueDivide:
		return newFloat(x / y), nil
	}
	refuse("`%s` of floats", operators[op].symbol)
	return nil, nil
}

func otherIntOperation(op operator, a, b int, areBools bool) Object {
	n, ok := intOperation(op, a, b)
	switch {
	case op == and || op == or || op == xor:
		n = map[operator]int{and: a & b, or: a | b, xor: a ^ b}[op]
		if areBools {
			return newBool(n != 0)
		}
		return newInt(n)
	case op == matrixMultiply || b < 0 && (op == power || op == leftShift || op == rightShift):
		refuse("this use of `%s`", operators[op].symbol)
	case op == rightShift:
		return newInt(a >> b)
	case op == leftShift:
		n, ok = a<<b, a<<b>>b == a
	case op == power:
		for n, ok = 1, b < 1<<16; b > 0 && ok; b-- {
			n, ok = intOperation(multiply, n, a)
		}
	}
	if !ok {
		refuse(bigIntegers)
	}
	return newInt(n)
}

func formatFloat(x float64) string {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(x, 'g', -1, 64)), "+")
	}
	if size := math.Abs(x); x != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	text := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func constructInt(a arguments) (Object, error) {
	if n, ok := asInt(a.list[0]); ok {
		return newInt(n), nil
	}
	if f, ok := a.list[0].(*Float); ok && math.Abs(f.x) < math.MaxInt {
		return newInt(int(f.x)), nil
	}
	text := argument[*Str](a, 0).text
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil && (strings.ContainsAny(text, "0123456789") || !isASCII(text) || len(text) > 100) {
		refuse("int(%s)", quote(text))
	} else if err != nil {
		return nil, raise(valueError, "invalid literal for int() with base 10: %s", quote(text))
	}
	return newInt(n), nil
}

func init() {
	reprs(intType, func(o Object) string {
		n, _ := asInt(o)
		return strconv.Itoa(n)
	})
	reprs(floatType, func(f *Float) string { return formatFloat(f.x) })
	reprs(boolType, func(b *Constant) string { return b.name })
	intType.constructor(1, 1, constructInt)
	boolType.constructor(1, 1, func(a arguments) (Object, error) {
		truth, err := isTrue(a.list[0])
		return unlessError(newBool(truth), err)
	})
	floatType.constructor(1, 1, func(a arguments) (Object, error) {
		x, ok := asFloat(a.list[0])
		if !ok {
			a.refuse(a.list[0])
		}
		return newFloat(x), nil
	})
}
