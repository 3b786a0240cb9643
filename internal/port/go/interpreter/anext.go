// `aiter()` and `anext()`, and the awaitable that gives anext's default.

package main

import "genmirror/objects"

// An anext_awaitable's fields are what `__anext__` returned, and the default.
var anextType = newType("anext_awaitable", objectType)

func builtinAiter(a arguments) (Object, error) {
	it, err := requireSpecial(a.list[0], slotNames[slotAiter], "'%s' object is not an async iterable")
	if err == nil && !typeOf(it).hasSlot(slotAnext) {
		err = raise(typeError, "aiter() returned not an async iterator of type '%s'", typeOf(it).name)
	}
	return unlessError(it, err)
}

func builtinAnext(a arguments) (Object, error) {
	awaitable, err := requireSpecial(a.list[0], slotNames[slotAnext], "'%s' object is not an async iterator")
	if err != nil || len(a.list) == 1 {
		return awaitable, err
	}
	return newRecord(anextType, awaitable, newRef(a.list[1])), nil
}

// driveAnext uses the awaitable's iterator, and turns the end into the default.
func driveAnext(o Object, use func(iterator Object) (Object, error)) (Object, error) {
	fields := o.(*Record).fields
	iterator, err := objects.CoroGetAwaitableIter(fields[0])
	if err != nil {
		return nil, err
	}
	if objects.CoroCheckExact(iterator) {
		wrapper, _ := callSlot(iterator, slotAwait)
		setRef(&iterator, wrapper)
	}
	result, err := use(iterator)
	decref(iterator)
	if errorMatches(err, stopAsyncIteration) {
		decref(err)
		return nil, objects.GenSetStopIterationValue(fields[1])
	}
	return result, err
}

func init() {
	anextType.setSlot(slotAwait, itself)
	anextType.setSlot(slotIter, itself)
	anextType.setSlot(slotNext, func(o Object) (Object, error) {
		return driveAnext(o, func(iterator Object) (Object, error) { return callSlot(iterator, slotNext) })
	})
	for method, counts := range map[string][2]int{"send": {1, 1}, "throw": {0, unlimited}, "close": {0, 0}} {
		anextType.method(method, counts[0], counts[1], func(a arguments) (Object, error) {
			if t, ok := a.optional(0).(*Tuple); ok && method == "send" {
				a.list = t.items // CPython spreads it by mistake.
			}
			return driveAnext(a.self, func(iterator Object) (Object, error) {
				return callMethod(iterator, newName(method), a.list...)
			})
		})
	}
}
