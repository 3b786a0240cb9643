// The built-in functions.

package main

import (
	"slices"
	"strings"
)

// builtins starts out lacking every name that it has in CPython.
var builtins = func() map[string]Object {
	names := map[string]Object{}
	for _, name := range strings.Fields(cpythonAttributes["builtins"]) {
		names[name] = lacks(name)
	}
	return names
}()

func newBuiltin(name string, least, most int, body builtinBody, keywords ...string) *Builtin {
	return &Builtin{static, name, least, most, body, keywords, nil}
}

func init() {
	for _, t := range []*Type{
		objectType, typeType, boolType, intType, floatType, strType, tupleType, listType, dictType, setType,
		rangeType, enumerateType, zipType, superType, propertyType, staticmethodType, classmethodType,
	} {
		builtins[t.name] = t
	}
	for _, b := range []*Builtin{
		newBuiltin("__build_class__", 2, unlimited, buildClass, anyKeyword),
		newBuiltin("aiter", 1, 1, builtinAiter),
		newBuiltin("all", 1, 1, allOrAny(true)),
		newBuiltin("anext", 1, 2, builtinAnext),
		newBuiltin("any", 1, 1, allOrAny(false)),
		newBuiltin("delattr", 2, 2, builtinSetattr),
		newBuiltin("getattr", 2, 3, builtinGetattr),
		newBuiltin("hasattr", 2, 2, builtinHasattr),
		newBuiltin("isinstance", 2, 2, builtinIsinstance),
		newBuiltin("issubclass", 2, 2, builtinIssubclass),
		newBuiltin("iter", 1, 1, func(a arguments) (Object, error) { return getIter(a.list[0]) }),
		newBuiltin("len", 1, 1, builtinLen),
		newBuiltin("locals", 0, 0, builtinLocals),
		newBuiltin("max", 1, unlimited, extreme(greater)),
		newBuiltin("min", 1, unlimited, extreme(less)),
		newBuiltin("next", 1, 2, builtinNext),
		newBuiltin("print", 0, unlimited, builtinPrint, "sep", "end", "flush"),
		newBuiltin("repr", 1, 1, func(a arguments) (Object, error) { return newText(repr(a.list[0])) }),
		newBuiltin("setattr", 3, 3, builtinSetattr),
		newBuiltin("sorted", 1, 1, builtinSorted),
		newBuiltin("sum", 1, 2, builtinSum),
	} {
		builtins[b.name] = b
	}
	builtinNextObject = builtins["next"].(*Builtin)
}

func builtinPrint(a arguments) (Object, error) {
	text := func(keyword, usual string) string {
		if o := noneAsNil(a.named(unlimited, keyword)); o != nil {
			return cast[*Str](a, o).text
		}
		return usual
	}
	separator, end := text("sep", " "), text("end", "\n")
	// Each value is written before the next is made a string, which may print too.
	for i, o := range a.list {
		if i > 0 {
			write(separator)
		}
		s, err := str(o)
		if err != nil {
			return nil, err
		}
		write(s)
	}
	write(end)
	if interp.isInteractive || a.named(unlimited, "flush") == True {
		flush()
	}
	return None, nil
}

func builtinLen(a arguments) (Object, error) {
	n, err := length(a.list[0])
	return unlessError(newInt(n), err)
}

func builtinNext(a arguments) (Object, error) {
	item, err := callSlot(a.list[0], slotNext)
	if item == nil && len(a.list) == 2 && (err == nil || errorMatches(err, stopIteration)) {
		decref(err)
		return newRef(a.list[1]), nil
	}
	return orStop(item, err)
}

func builtinGetattr(a arguments) (Object, error) {
	n := &name{Str: argument[*Str](a, 1)}
	if len(a.list) == 2 {
		return getAttr(a.list[0], n)
	}
	attribute, err := getOptionalAttr(a.list[0], n)
	if attribute == nil && err == nil {
		return newRef(a.list[2]), nil
	}
	return attribute, err
}

func builtinHasattr(a arguments) (Object, error) {
	attribute, err := getOptionalAttr(a.list[0], &name{Str: argument[*Str](a, 1)})
	decref(attribute)
	return unlessError(newBool(attribute != nil), err)
}

func builtinSetattr(a arguments) (Object, error) {
	return unlessError(None, setAttr(a.list[0], &name{Str: argument[*Str](a, 1)}, a.optional(2)))
}

func builtinIsinstance(a arguments) (Object, error) {
	classes := a.list[1:]
	if t, ok := classes[0].(*Tuple); ok {
		classes = t.items
	}
	matches := func(class Object) bool { return isInstance(a.list[0], cast[*Type](a, class)) }
	return newBool(slices.ContainsFunc(classes, matches)), nil
}

func builtinIssubclass(a arguments) (Object, error) {
	return newBool(argument[*Type](a, 0).isSubtype(argument[*Type](a, 1))), nil
}

func builtinLocals(arguments) (Object, error) {
	f := currentFrame()
	if f.code.flags&coOptimized == 0 {
		return f.namespace(), nil
	}
	d := newDict()
	f.copyVariables(d)
	return d, nil
}

// allOrAny looks for an item whose truth is not the usual one.
func allOrAny(usual bool) builtinBody {
	return func(a arguments) (Object, error) {
		truth := usual
		err := forEach(a.list[0], func(item Object) (more bool, err error) {
			truth, err = isTrue(item)
			return truth == usual, err
		})
		return unlessError(newBool(truth), err)
	}
}

func builtinSum(a arguments) (Object, error) {
	total := 0
	if len(a.list) == 2 {
		total = a.int(1)
	}
	err := forEach(a.list[0], func(item Object) (bool, error) {
		n, ok := asInt(item)
		if !ok {
			refuse("sum() of '%s' objects", typeOf(item).name)
		}
		if total, ok = intOperation(add, total, n); !ok {
			refuse(bigIntegers)
		}
		return true, nil
	})
	return unlessError(newInt(total), err)
}

func extreme(beats comparison) builtinBody {
	return func(a arguments) (Object, error) {
		var best, candidates Object = nil, packTuple(a.list...)
		if len(a.list) == 1 {
			setRef(&candidates, newRef(a.list[0]))
		}
		defer decref(candidates)
		err := forEach(candidates, func(item Object) (more bool, err error) {
			isBetter := best == nil
			if !isBetter {
				isBetter, err = compare(beats, item, best)
			}
			if isBetter {
				setRef(&best, newRef(item))
			}
			return true, err
		})
		if best == nil && err == nil {
			err = raise(valueError, "%s() iterable argument is empty", a.builtin.name)
		}
		return unlessError(best, err)
	}
}

func builtinSorted(a arguments) (Object, error) {
	items, err := gather(unordered(a.list[0]), listType)
	slices.SortStableFunc(items, func(x, y Object) int {
		isLess, err := compare(less, x, y)
		if err != nil || isNaN(x) {
			refuse("sorted() of items that have no order")
		} else if isLess {
			return -1
		}
		return 0
	})
	return unlessError(newList(items...), err)
}
