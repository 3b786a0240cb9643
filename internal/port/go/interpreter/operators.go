// Arithmetic, comparison, truth, length and subscripts, for any objects.

package main

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// An operator is the argument of BINARY_OP.
type operator int32

const (
	add operator = iota
	and
	floorDivide
	leftShift
	matrixMultiply
	multiply
	remainder
	or
	power
	rightShift
	subtract
	trueDivide
	xor
	// inplace is added to one of the above for an operator such as +=.
	inplace
	subscripting = 2 * inplace
)

var operators = [inplace]struct{ symbol, method string }{
	{"+", "add"}, {"&", "and"}, {"//", "floordiv"}, {"<<", "lshift"}, {"@", "matmul"}, {"*", "mul"}, {"%", "mod"},
	{"|", "or"}, {"**", "pow"}, {">>", "rshift"}, {"-", "sub"}, {"/", "truediv"}, {"^", "xor"},
}

// A comparison is the top bits of COMPARE_OP's argument.
type comparison int32

const (
	less comparison = iota
	lessOrEqual
	equalTo
	notEqual
	greater
	greaterOrEqual
)

var comparisonSymbols = strings.Fields("< <= == != > >=")

var (
	nameEq           = newName("__eq__")
	nameBool         = newName("__bool__")
	nameLen          = newName("__len__")
	nameContains     = newName("__contains__")
	nameSetitem      = newName("__setitem__")
	nameDelitem      = newName("__delitem__")
	nameClassGetitem = newName("__class_getitem__")
)

// unlessError steals a result, and drops it if there is an error.
func unlessError(result Object, err error) (Object, error) {
	if err != nil {
		decref(result)
		return nil, err
	}
	return result, nil
}

// nesting is how deep a repr or a comparison has gone.
var nesting int

// nest goes one level deeper, and returns the way back.
func nest() func() {
	nesting++
	if nesting > 10_000 {
		refuse("room for data that is nested so deeply")
	}
	return func() { nesting-- }
}

func binaryOperation(op operator, left, right Object) (Object, error) {
	if op == subscripting {
		return getItem(left, right)
	}
	isInplace, op := op >= inplace, op%inplace
	if isNumber(left) && isNumber(right) {
		return numberOperation(op, left, right)
	}
	s, isStr := left.(*Str)
	items, isSame := sequenceItems(left), typeOf(left) == typeOf(right)
	count, isCount := asInt(right)
	switch {
	case op == add && isStr && isSame:
		return newStr(s.text + right.(*Str).text), nil
	case op == multiply && isStr && isCount && count < math.MaxInt32/(len(s.text)+1):
		return newStr(strings.Repeat(s.text, max(count, 0))), nil
	case op == add && isInplace && typeOf(left) == listType:
		return unlessError(newRef(left), left.(*List).extend(right))
	case op == add && items != nil && isSame:
		joined := slices.Concat(*items, *sequenceItems(right))
		increfAll(joined)
		return newSequence(typeOf(left), joined), nil
	case op == multiply && items != nil && isCount && !isInplace && count < math.MaxInt32/(len(*items)+1):
		repeated := slices.Repeat(*items, max(count, 0))
		increfAll(repeated)
		return newSequence(typeOf(left), repeated), nil
	}

	symbol := operators[op].symbol
	// CPython may know how, if anything but a number has a method for the operator.
	hasMethod := func(o Object, prefix string) bool {
		return !isNumber(o) && typeOf(o).lookup(newName(prefix+operators[op].method+"__")) != nil
	}
	if hasMethod(left, "__") || hasMethod(right, "__r") || op == power {
		refuse("`%s` of '%s' and '%s'", symbol, typeOf(left).name, typeOf(right).name)
	}
	if isInplace {
		symbol += "="
	}
	const format = "unsupported operand type(s) for %s: '%s' and '%s'"
	return nil, raise(typeError, format, symbol, typeOf(left).name, typeOf(right).name)
}

func compareOrdered[T cmp.Ordered](op comparison, a, b T) bool {
	switch op {
	case less:
		return a < b
	case lessOrEqual:
		return a <= b
	case equalTo:
		return a == b
	case notEqual:
		return a != b
	case greater:
		return a > b
	}
	return a >= b
}

func comparesByIdentity(o Object) bool {
	return o == None || typeOf(o).lookup(nameEq) == objectType.attributes["__eq__"]
}

func compare(op comparison, left, right Object) (bool, error) {
	a, leftIsInt := asInt(left)
	b, rightIsInt := asInt(right)
	isSame, isEquality := typeOf(left) == typeOf(right), op == equalTo || op == notEqual
	switch {
	case leftIsInt && rightIsInt:
		return compareOrdered(op, a, b), nil
	case isNumber(left) && isNumber(right):
		x, _ := asFloat(left)
		y, _ := asFloat(right)
		return compareOrdered(op, x, y), nil
	case isSame && isStr(left):
		return compareOrdered(op, left.(*Str).text, right.(*Str).text), nil
	case isSame && sequenceItems(left) != nil:
		return compareSequences(op, *sequenceItems(left), *sequenceItems(right))
	case isSame && isEquality && typeOf(left) == dictType:
		return left.(*Dict).equals(right.(*Dict)) == (op == equalTo), nil
	case isSame && isEquality && typeOf(left) == setType:
		return compare(op, membersOf(left), membersOf(right))
	case !comparesByIdentity(left) && !comparesByIdentity(right) && (isSame || !isPlain(left) && !isPlain(right)):
		refuse("comparison of '%s' and '%s'", typeOf(left).name, typeOf(right).name)
	case isEquality:
		return (left == right) == (op == equalTo), nil
	}
	const format = "'%s' not supported between instances of '%s' and '%s'"
	return false, raise(typeError, format, comparisonSymbols[op], typeOf(left).name, typeOf(right).name)
}

// isPlain reports whether an object can only be equal to one of its own kind.
func isPlain(o Object) bool { return isNumber(o) || isStr(o) || sequenceItems(o) != nil }

// identical is `a is b`. Asking for the type refuses a constant that is lacking.
func identical(a, b Object) bool {
	f, ok := a.(*Float)
	if g, bothAreFloats := b.(*Float); ok && bothAreFloats {
		if isNaN(f) && isNaN(g) {
			refuse("the identity of a NaN")
		}
		return math.Float64bits(f.x) == math.Float64bits(g.x)
	}
	return a == b && typeOf(a) != nil
}

// isEqual is how containers compare their items. It cannot fail, since no class here
// can define `__eq__`.
func isEqual(a, b Object) bool {
	if identical(a, b) {
		return true
	}
	result, _ := compare(equalTo, a, b)
	return result
}

func compareSequences(op comparison, a, b []Object) (bool, error) {
	defer nest()()
	for i := range min(len(a), len(b)) {
		if !isEqual(a[i], b[i]) {
			return compare(op, a[i], b[i])
		}
	}
	return compareOrdered(op, len(a), len(b)), nil
}

func isTrue(o Object) (bool, error) {
	switch t := typeOf(o); {
	case t == boolType || t == noneType:
		return o == True, nil
	case t == intType || t == floatType:
		return !isZero(o), nil
	case t.lookup(nameBool) != nil && t != rangeType:
		result, err := callSpecial(t.lookup(nameBool), o)
		if err == nil && typeOf(result) != boolType {
			defer decref(result)
			err = raise(typeError, "__bool__ should return bool, returned %s", typeOf(result).name)
		}
		return result == True, err
	case t.lookup(nameLen) != nil:
		n, err := length(o)
		return n != 0, err
	}
	return true, nil
}

// lengths gives a type its `__len__`.
func lengths[T Object](t *Type, length func(T) int) {
	t.method("__len__", 0, 0, func(a arguments) (Object, error) { return newInt(length(a.self.(T))), nil })
}

func length(o Object) (int, error) {
	result, err := requireSpecial(o, nameLen, "object of type '%s' has no len()")
	defer decref(result)
	n, ok := asInt(result)
	if err == nil && (!ok || n < 0) {
		refuse("a __len__ that returns no length")
	}
	return n, err
}

func contains(container, item Object) (bool, error) {
	var result Object
	var err error
	if method := typeOf(container).lookup(nameContains); method != nil {
		result, err = callSpecial(method, container, item)
	} else {
		result, err = search(container, item)
	}
	if err != nil {
		return false, err
	}
	defer decref(result)
	return isTrue(result)
}

// search is `wanted in iterable`, by iterating.
func search(iterable, wanted Object) (Object, error) {
	it, err := iterOr(iterable, "argument of type '%s' is not a container or iterable", typeOf(iterable).name)
	found := false
	err = drain(it, err, func(item Object) (bool, error) {
		found = isEqual(item, wanted)
		return !found, nil
	})
	return unlessError(newBool(found), err)
}

func getItem(container, key Object) (Object, error) {
	if i, ok := asInt(key); ok {
		if items := sequenceItems(container); items != nil && uint(i) < uint(len(*items)) {
			return newRef((*items)[i]), nil
		}
	}
	if t, ok := container.(*Type); ok {
		if t.lookup(nameClassGetitem) == nil && t != typeType {
			return nil, raise(typeError, "type '%s' is not subscriptable", t.name)
		}
		return callMethod(t, nameClassGetitem, key)
	}
	return requireSpecial(container, nameGetitem, "'%s' object is not subscriptable", key)
}

// setItem deletes the item if the value is nil.
func setItem(container, key, value Object) (err error) {
	var result Object
	if t := typeOf(container); value != nil && t.lookup(nameSetitem) == nil && t.lookup(nameDelitem) != nil {
		refuse("assignment to an item of a '%s'", t.name)
	} else if value != nil {
		result, err = requireSpecial(container, nameSetitem, "'%s' object does not support item assignment", key, value)
	} else if typeOf(container).lookup(nameDelitem) != nil {
		result, err = callMethod(container, nameDelitem, key)
	} else {
		refuse("`del` of an item of a '%s'", typeOf(container).name)
	}
	decref(result)
	return err
}
