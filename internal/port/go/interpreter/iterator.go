// Iteration, and the built-in iterators.

package main

import (
	"math"

	"genmirror/objects"
)

// Iterator is any of the built-in iterators.
type Iterator struct {
	objects.ObjectHead
	typ *Type
	// next returns nil and no error at the end. It may use whatever is held.
	next func() (Object, error)
	held []Object
}

var (
	tupleIteratorType    = newType("tuple_iterator", objectType)
	listIteratorType     = newType("list_iterator", objectType)
	rangeIteratorType    = newType("range_iterator", objectType)
	strIteratorType      = newType("str_iterator", objectType)
	asciiIteratorType    = newType("str_ascii_iterator", objectType)
	sequenceIteratorType = newType("iterator", objectType)
	enumerateType        = newType("enumerate", objectType)
	zipType              = newType("zip", objectType)

	nameGetitem = newName("__getitem__")
)

// A slot is a special method that iteration or `await` uses.
type slot int

const (
	slotIter slot = iota
	slotNext
	slotAwait
	slotAiter
	slotAnext
	slotCount
)

var slotNames = [slotCount]*name{
	newName("__iter__"), newName("__next__"), newName("__await__"), newName("__aiter__"), newName("__anext__"),
}

// setSlot fills a built-in type's slot, and gives it the method of the same name.
func (t *Type) setSlot(s slot, function func(Object) (Object, error)) {
	t.slots[s] = function
	t.method(slotNames[s].text, 0, 0, func(a arguments) (Object, error) { return orStop(function(a.self)) })
}

func (t *Type) hasSlot(s slot) bool {
	return t.slots[s] != nil || t.isClass && t.lookup(slotNames[s]) != nil
}

// callSlot calls a slot that o's type has.
func callSlot(o Object, s slot) (Object, error) {
	t := typeOf(o)
	if function := t.slots[s]; function != nil {
		return function(o)
	}
	if fn, ok := t.lookup(slotNames[s]).(*Function); ok {
		return callWithSelf(fn, o, nil, nil)
	}
	return requireSpecial(o, slotNames[s], "'%s' object is not an iterator")
}

// orStop turns an iterator's plain end into a StopIteration.
func orStop(item Object, err error) (Object, error) {
	if item == nil && err == nil {
		return nil, raiseNew(newException(stopIteration))
	}
	return item, err
}

func itself(o Object) (Object, error) { return newRef(o), nil }

func defineIterator(t *Type) *Type {
	t.setSlot(slotIter, itself)
	t.setSlot(slotNext, func(o Object) (Object, error) { return o.(*Iterator).advance() })
	return t
}

// iterates gives a type its `__iter__`.
func iterates[T Object](t *Type, iterate func(T) Object) {
	t.setSlot(slotIter, func(o Object) (Object, error) { return iterate(o.(T)), nil })
}

// newIterator steals what is to be held.
func newIterator(t *Type, next func() (Object, error), held ...Object) *Iterator {
	return alloc(&Iterator{typ: t, next: next, held: held})
}

func (it *Iterator) class() *Type { return it.typ }

func (it *Iterator) traverse(visit func(Object)) {
	for _, o := range it.held {
		visit(o)
	}
}

// advance lets go of a container that has ended. An iterator over other iterators
// keeps them, and asks them again.
func (it *Iterator) advance() (Object, error) {
	item, err := it.next()
	if item == nil && err == nil && it.typ != enumerateType && it.typ != zipType {
		held := it.held
		it.held, it.next = nil, func() (Object, error) { return nil, nil }
		decrefAll(held)
	}
	return item, err
}

func iterateItems(t *Type, owner Object, items *[]Object) Object {
	i := 0
	return newIterator(t, func() (Object, error) {
		i++
		if i > len(*items) {
			return nil, nil
		}
		return newRef((*items)[i-1]), nil
	}, newRef(owner))
}

// RangeIterator has a type of its own, since so many loops use one.
type RangeIterator struct {
	objects.ObjectHead
	next, left, step int
}

func (*RangeIterator) class() *Type          { return rangeIteratorType }
func (*RangeIterator) traverse(func(Object)) {}

func (it *RangeIterator) advance() int {
	it.next, it.left = it.next+it.step, it.left-1
	return it.next - it.step
}

func iterateRange(r *Range) Object {
	return alloc(&RangeIterator{next: r.start, left: r.length(), step: r.step})
}

// iterateByIndex is for an object that has only `__getitem__`.
func iterateByIndex(o Object) Object {
	i := 0
	return newIterator(sequenceIteratorType, func() (Object, error) {
		index := newInt(i)
		item, err := getItem(o, index)
		decref(index)
		if err == nil {
			i++
		} else if errorMatches(err, indexError) || errorMatches(err, stopIteration) {
			decref(err)
			return nil, nil
		}
		return item, err
	}, newRef(o))
}

func isIterable(o Object) bool {
	return typeOf(o).lookup(slotNames[slotIter]) != nil || typeOf(o).lookup(nameGetitem) != nil
}

// getIter is `iter(o)`.
func getIter(o Object) (Object, error) {
	t := typeOf(o)
	if function := t.slots[slotIter]; function != nil {
		return function(o)
	} else if t.lookup(slotNames[slotIter]) == nil && t.lookup(nameGetitem) != nil {
		return iterateByIndex(o), nil
	} else if t.lookup(slotNames[slotIter]) == None {
		refuse("`__iter__ = None`")
	}
	it, err := requireSpecial(o, slotNames[slotIter], "'%s' object is not iterable")
	if err == nil && !typeOf(it).hasSlot(slotNext) {
		defer decref(it)
		return nil, raise(typeError, "iter() returned non-iterator of type '%s'", typeOf(it).name)
	}
	return it, err
}

// iterNext returns nil and no error at the end, however the iterator showed it.
func iterNext(it Object) (Object, error) {
	collectIfDue() // A loop in Go has no backward jump to do this.
	item, err := callSlot(it, slotNext)
	if errorMatches(err, stopIteration) {
		decref(err)
		return nil, nil
	}
	return item, err
}

// forEach lends each item to a function, for as long as that returns true.
func forEach(iterable Object, each func(item Object) (bool, error)) error {
	it, err := getIter(iterable)
	return drain(it, err, each)
}

// iterOr is getIter, with another message in place of any TypeError.
func iterOr(o Object, format string, args ...any) (Object, error) {
	it, err := getIter(o)
	if errorMatches(err, typeError) {
		decref(err)
		err = raise(typeError, format, args...)
	}
	return it, err
}

// drain is forEach for what getIter has returned, which it steals.
func drain(it Object, err error, each func(item Object) (bool, error)) error {
	defer decref(it)
	for more := true; more && err == nil; {
		var item Object
		if item, err = iterNext(it); item == nil {
			break
		}
		more, err = each(item)
		decref(item)
	}
	return err
}

// itemsOf returns new references to the items that `tuple(iterable)` would have.
func itemsOf(iterable Object) ([]Object, error) { return gather(iterable, tupleType) }

// gather is itemsOf for a tuple or a list.
func gather(iterable Object, kind *Type) ([]Object, error) {
	var list List
	if err := list.extendAs(kind, iterable); err != nil {
		decrefAll(list.items)
		return nil, err
	}
	return list.items, nil
}

// zipped takes one item from each iterator, and steals them.
func zipped(t *Type, iterators []Object) Object {
	var it *Iterator
	it = newIterator(t, func() (Object, error) {
		row := newTuple()
		for _, iterator := range iterators {
			item, err := callSlot(iterator, slotNext)
			if item == nil {
				decref(row)
				return nil, err
			}
			row.items = append(row.items, item)
		}
		// CPython keeps a row, to reuse it when nothing else does. So its items live longer.
		if kept := &it.held[len(iterators)]; *kept == nil || headOf(*kept).Refcnt == 1 {
			setRef(kept, newRef(row))
		}
		return row, nil
	}, append(iterators, nil)...)
	return it
}

func init() {
	for _, t := range []*Type{
		tupleIteratorType, listIteratorType, rangeIteratorType, strIteratorType, asciiIteratorType,
		sequenceIteratorType, enumerateType, zipType,
	} {
		defineIterator(t)
	}
	rangeIteratorType.setSlot(slotNext, func(o Object) (Object, error) {
		if it := o.(*RangeIterator); it.left > 0 {
			return newInt(it.advance()), nil
		}
		return nil, nil
	})
	zipType.constructor(1, unlimited, func(a arguments) (Object, error) {
		var iterators []Object
		for _, iterable := range a.list {
			it, err := getIter(iterable)
			if err != nil {
				decrefAll(iterators)
				return nil, err
			}
			iterators = append(iterators, it)
		}
		return zipped(zipType, iterators), nil
	})
	enumerateType.constructor(1, 2, func(a arguments) (Object, error) {
		it, err := getIter(a.list[0])
		if err != nil {
			return nil, err
		}
		count := 0
		if start := a.named(1, "start"); start != nil {
			count = cast[*Int](a, start).n
		}
		rows := zipped(enumerateType, []Object{it}).(*Iterator)
		nextRow := rows.next
		rows.next = func() (Object, error) {
			row, err := nextRow()
			if count == math.MaxInt {
				refuse(bigIntegers)
			} else if row != nil {
				items := &row.(*Tuple).items
				*items, count = []Object{newInt(count), (*items)[0]}, count+1
			}
			return row, err
		}
		return rows, nil
	}, "start")
}
