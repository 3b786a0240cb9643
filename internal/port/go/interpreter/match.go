// The opcodes of the `match` statement. Each leaves the subject on the stack,
// except for MATCH_CLASS.

package main

import "slices"

// matchesItself are the types whose pattern may capture the whole subject, as `int(n)` does.
var matchesItself = []*Type{boolType, intType, floatType, strType, tupleType, listType, dictType, setType}

// matchKeys pushes the values that a mapping has for some keys, or None if it lacks one.
func matchKeys(f *frame, _ int) error {
	subject, found := f.peek(2).(*Dict), newDict()
	defer decref(found)
	var values []Object
	for _, key := range f.peek(1).(*Tuple).items {
		if found.find(key) >= 0 {
			refuse("the error for a repeated key in a pattern")
		} else if subject.get(key) == nil {
			return f.pushResult(None, nil)
		}
		found.set(key, None)
		values = append(values, subject.get(key))
	}
	return f.pushResult(packTuple(values...), nil)
}

// matchClass returns the attributes that a class pattern asks for, or None.
func matchClass(_ *frame, positional int, x []Object) (Object, error) {
	class, ok := x[1].(*Type)
	if !ok {
		return nil, raise(typeError, "called match pattern must be a class")
	} else if !isInstance(x[0], class) {
		return None, nil
	} else if positional > 1 || positional == 1 && !slices.Contains(matchesItself, class) {
		refuse("positional patterns in %s()", class.name)
	}
	attributes := packTuple(x[:positional]...)
	for _, keyword := range x[2].(*Tuple).items {
		attribute, err := getOptionalAttr(x[0], &name{Str: keyword.(*Str)})
		if attribute == nil {
			decref(attributes)
			return unlessError(None, err)
		}
		attributes.items = append(attributes.items, attribute)
	}
	return attributes, nil
}

func subjectIsOneOf(types ...*Type) opcodeBody {
	return func(f *frame, _ int) error {
		return f.pushResult(newBool(slices.Contains(types, typeOf(f.peek(1)))), nil)
	}
}

func init() {
	rareOpcodes[opMatchSequence] = subjectIsOneOf(tupleType, listType, rangeType)
	rareOpcodes[opMatchMapping] = subjectIsOneOf(dictType, frameLocalsType)
	rareOpcodes[opMatchKeys] = matchKeys
	rareOpcodes[opMatchClass] = onOperands(3, matchClass)
	rareOpcodes[opGetLen] = func(f *frame, _ int) error { return f.pushResult(call(builtins["len"], f.peek(1))) }
}
