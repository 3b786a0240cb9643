// Tuples, lists, ranges and slices.

package main

import (
	"fmt"
	"math"
	"slices"

	"genmirror/objects"
)

// Tuple is a tuple.
type Tuple struct {
	objects.ObjectHead
	items []Object
}

// List is a list.
type List struct {
	objects.ObjectHead
	items []Object
}

// Range is a range.
type Range struct {
	objects.ObjectHead
	start, stop, step int
}

var (
	tupleType = newType("tuple", objectType)
	listType  = newType("list", objectType)
	rangeType = newType("range", objectType)
	sliceType = newType("slice", objectType)

	freeTuples freeList[Tuple]
)

// newTuple steals the items, and copies the slice.
func newTuple(items ...Object) *Tuple {
	t := freeTuples.get()
	t.items = append(t.items[:0], items...)
	track(t, &t.ObjectHead)
	return t
}

// packTuple borrows the items.
func packTuple(items ...Object) *Tuple {
	increfAll(items)
	return newTuple(items...)
}

// newList steals the items, and copies the slice.
func newList(items ...Object) *List { return alloc(&List{items: slices.Clone(items)}) }

func (*Tuple) class() *Type                  { return tupleType }
func (*List) class() *Type                   { return listType }
func (*Range) class() *Type                  { return rangeType }
func (t *Tuple) traverse(visit func(Object)) { visitAll(t.items, visit) }
func (l *List) traverse(visit func(Object))  { visitAll(l.items, visit) }
func (*Range) traverse(func(Object))         {}

// sequenceItems returns where a tuple or a list keeps its items, or nil.
func sequenceItems(o Object) *[]Object {
	switch o := o.(type) {
	case *Tuple:
		return &o.items
	case *List:
		return &o.items
	}
	return nil
}

// newSequence makes a tuple or a list. It steals the items, and may keep the slice.
func newSequence(t *Type, items []Object) Object {
	if t == tupleType {
		return newTuple(items...)
	}
	return alloc(&List{items: items})
}

func (l *List) extend(iterable Object) error { return l.extendAs(listType, iterable) }

// extendAs asks for the iterable's length if the items are for a list, as CPython does
// to make room for them. Only a class can tell.
func (l *List) extendAs(kind *Type, iterable Object) error {
	if items := sequenceItems(iterable); items != nil {
		increfAll(*items)
		l.items = append(l.items, *items...)
		return nil
	}
	it, err := getIter(iterable)
	if t := typeOf(iterable); err == nil && kind == listType && t.isClass && t.lookup(nameLen) != nil {
		if _, err = length(iterable); errorMatches(err, typeError) {
			decref(err)
			err = nil
		}
	}
	return drain(it, err, func(item Object) (bool, error) {
		l.items = append(l.items, newRef(item))
		return true, nil
	})
}

// index checks an index, which may count from the end.
func index(i, length int, problem string) (int, error) {
	if i < -length || i >= length {
		return 0, raise(indexError, "%s", problem)
	}
	return (i + length) % length, nil
}

// subscript returns what an index or a slice picks, in a slice of its own.
func subscript[T any](items []T, a arguments, kind string) (picked []T, err error) {
	if typeOf(a.list[0]) != sliceType {
		i, err := index(a.int(0), len(items), kind+" index out of range")
		if err != nil {
			return nil, err
		}
		return []T{items[i]}, nil
	}
	fields, step := a.list[0].(*Record).fields, 1
	if fields[2] != None {
		step = cast[*Int](a, fields[2]).n
	}
	lowest, highest := 0, len(items)
	if step < 0 {
		lowest, highest = -1, len(items)-1
	}
	bound := func(o Object, isLow bool) int {
		if o != None && cast[*Int](a, o).n < 0 {
			return max(o.(*Int).n+len(items), lowest)
		} else if o != None {
			return min(o.(*Int).n, highest)
		} else if isLow {
			return lowest
		}
		return highest
	}
	if step == 0 {
		return nil, raise(valueError, "slice step cannot be zero")
	}
	r := Range{start: bound(fields[0], step > 0), stop: bound(fields[1], step < 0), step: step}
	for i := range r.length() {
		picked = append(picked, items[r.start+i*step])
	}
	return picked, nil
}

func (r *Range) length() int {
	span, ok := intOperation(subtract, r.stop, r.start)
	if !ok || span == math.MinInt {
		refuse(bigIntegers)
	} else if span == 0 || span > 0 != (r.step > 0) {
		return 0
	}
	return (max(span, -span)-1)/max(r.step, -r.step) + 1
}

func newRange(a arguments) (Object, error) {
	r := Range{stop: a.int(0), step: 1}
	if len(a.list) > 1 {
		r.start, r.stop = r.stop, a.int(1)
	}
	if len(a.list) > 2 {
		r.step = a.int(2)
	}
	if r.step == 0 {
		return nil, raise(valueError, "range() arg 3 must not be zero")
	}
	return alloc(&r), nil
}

// beingShown holds the containers whose repr is being made.
var beingShown []Object

// reprContainer puts brackets around the contents, or around "..." in a container
// that holds itself.
func reprContainer(o Object, brackets string, contents func() (string, error)) (Object, error) {
	if slices.Contains(beingShown, o) {
		return newStr(brackets[:1] + "..." + brackets[1:]), nil
	}
	beingShown = append(beingShown, o)
	defer func() { beingShown = beingShown[:len(beingShown)-1] }()
	text, err := contents()
	return newText(brackets[:1]+text+brackets[1:], err)
}

// defineSequence gives tuples and lists what they have in common.
func defineSequence(t, iterator *Type, brackets string) {
	t.constructor(0, 1, func(a arguments) (Object, error) {
		if len(a.list) == 0 {
			return newSequence(t, nil), nil
		}
		items, err := gather(a.list[0], t)
		return unlessError(newSequence(t, items), err)
	})
	lengths(t, func(o Object) int { return len(*sequenceItems(o)) })
	iterates(t, func(o Object) Object { return iterateItems(iterator, o, sequenceItems(o)) })
	t.method("__contains__", 1, 1, func(a arguments) (Object, error) { return search(a.self, a.list[0]) })
	t.method("__getitem__", 1, 1, func(a arguments) (Object, error) {
		picked, err := subscript(*sequenceItems(a.self), a, t.name)
		increfAll(picked)
		if err == nil && typeOf(a.list[0]) != sliceType {
			return picked[0], nil
		}
		return unlessError(newSequence(t, picked), err)
	})
	t.method("__repr__", 0, 0, func(a arguments) (Object, error) {
		return reprContainer(a.self, brackets, func() (string, error) {
			held := packTuple(*sequenceItems(a.self)...)
			defer decref(held)
			text, err := joinTexts(held.items, repr, ", ")
			if t == tupleType && len(held.items) == 1 {
				text += ","
			}
			return text, err
		})
	})
	t.attributes["__class_getitem__"] = genericAlias
}

func listPop(a arguments) (Object, error) {
	l, i := a.self.(*List), -1
	if len(a.list) > 0 {
		i = a.int(0)
	}
	if len(l.items) == 0 {
		return nil, raise(indexError, "pop from empty list")
	}
	i, err := index(i, len(l.items), "pop index out of range")
	if err != nil {
		return nil, err
	}
	item := l.items[i]
	l.items = slices.Delete(l.items, i, i+1)
	return item, nil
}

func init() {
	const badAssignment = "list assignment index out of range"
	defineSequence(tupleType, tupleIteratorType, "()")
	defineSequence(listType, listIteratorType, "[]")
	listType.method("pop", 0, 1, listPop)
	listType.method("__delitem__", 1, 1, func(a arguments) (Object, error) {
		if _, err := index(a.int(0), len(a.self.(*List).items), badAssignment); err != nil {
			return nil, err
		}
		item, _ := listPop(a)
		decref(item)
		return None, nil
	})
	listType.method("append", 1, 1, func(a arguments) (Object, error) {
		l := a.self.(*List)
		l.items = append(l.items, newRef(a.list[0]))
		return None, nil
	})
	listType.method("extend", 1, 1, func(a arguments) (Object, error) {
		return unlessError(None, a.self.(*List).extend(a.list[0]))
	})
	listType.method("clear", 0, 0, func(a arguments) (Object, error) {
		items := a.self.(*List).items
		a.self.(*List).items = nil
		decrefAll(items)
		return None, nil
	})
	listType.method("__setitem__", 2, 2, func(a arguments) (Object, error) {
		items := a.self.(*List).items
		i, err := index(a.int(0), len(items), badAssignment)
		if err == nil {
			setRef(&items[i], newRef(a.list[1]))
		}
		return unlessError(None, err)
	})

	rangeType.constructor(1, 3, newRange)
	lengths(rangeType, (*Range).length)
	iterates(rangeType, iterateRange)
	reprs(rangeType, func(r *Range) string {
		if r.step == 1 {
			return fmt.Sprintf("range(%d, %d)", r.start, r.stop)
		}
		return fmt.Sprintf("range(%d, %d, %d)", r.start, r.stop, r.step)
	})
}
