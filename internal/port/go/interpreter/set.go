// Sets. CPython orders a set by its hashes, so whatever would show the order is refused.

package main

// A set is a Record that holds a dictionary. A frozenset is always a constant, such as
// the one in `x in {1, 2}`, and holds a tuple.
var (
	setType       = newType("set", objectType)
	frozensetType = newType("frozenset", objectType)
)

func newSet() *Record { return newRecord(setType, newDict()) }

func membersOf(set Object) *Dict { return set.(*Record).fields[0].(*Dict) }

// unordered borrows what to iterate over in place of o, where the order does not matter.
func unordered(o Object) Object {
	if t := typeOf(o); t == setType || t == frozensetType {
		return o.(*Record).fields[0]
	}
	return o
}

func updateSet(set, iterable Object) error {
	return forEach(unordered(iterable), func(item Object) (bool, error) {
		membersOf(set).set(item, None)
		return true, nil
	})
}

func init() {
	rareOpcodes[opBuildSet] = func(f *frame, count int) error {
		items, set := newTuple(f.popMany(count)...), newSet()
		defer decref(items)
		return f.pushResult(set, updateSet(set, items))
	}
	rareOpcodes[opSetUpdate] = onOperands(1, func(f *frame, depth int, x []Object) (Object, error) {
		return nil, updateSet(f.peek(depth), x[0])
	})
	rareOpcodes[opSetAdd] = onOperands(1, func(f *frame, depth int, x []Object) (Object, error) {
		membersOf(f.peek(depth)).set(x[0], None)
		return nil, nil
	})

	setType.constructor(0, 1, func(a arguments) (Object, error) {
		if len(a.list) == 0 {
			return newSet(), nil
		}
		set := newSet()
		return unlessError(set, updateSet(set, a.list[0]))
	})
	lengths(setType, func(set Object) int { return membersOf(set).length })
	setType.method("add", 1, 1, func(a arguments) (Object, error) {
		membersOf(a.self).set(a.list[0], None)
		return None, nil
	})
	for _, t := range []*Type{setType, frozensetType} {
		t.attributes["__iter__"] = lacks("the order of a set's items")
		t.attributes["__repr__"] = t.attributes["__iter__"]
		t.method("__contains__", 1, 1, func(a arguments) (Object, error) {
			identity(a.list[0]) // This refuses what has no hash.
			found, err := contains(unordered(a.self), a.list[0])
			return newBool(found), err
		})
	}
}
