// Dictionaries.

package main

import (
	"math"
	"slices"
	"strings"

	"genmirror/objects"
)

// Dict is a dictionary.
type Dict struct {
	objects.ObjectHead
	// entries are in the order of insertion. One that has been removed has no key.
	entries []entry
	length  int
	// changes counts the keys that have been added or removed.
	changes int
	// index finds an entry by its key's identity. A small dictionary has none.
	index map[any]int
}

type entry struct{ key, value Object }

const smallDict = 8

var dictType = newType("dict", objectType)

// globalsVersion changes whenever a global variable is added or removed.
var globalsVersion = 1

func newDict() *Dict { return alloc(&Dict{}) }

func (*Dict) class() *Type { return dictType }

func (d *Dict) traverse(visit func(Object)) {
	for _, e := range d.entries {
		visit(e.key)
		visit(e.value)
	}
}

// drop is decref for a dictionary that may be nil.
func (d *Dict) drop() {
	if d != nil {
		decref(d)
	}
}

// all iterates over borrowed keys and values. A nil dictionary is empty.
func (d *Dict) all(yield func(key, value Object) bool) {
	for i := 0; d != nil && i < len(d.entries); i++ {
		if e := d.entries[i]; e.key != nil && !yield(e.key, e.value) {
			return
		}
	}
}

// identity returns a Go value that is equal for keys that Python finds equal.
func identity(key Object) any {
	switch key := key.(type) {
	case *Str:
		return key.text
	case *Float:
		if x := key.x; math.IsNaN(x) {
			refuse("the identity of a NaN")
		} else if x == math.Trunc(x) && math.MinInt <= x && x < math.MaxInt {
			return int(x)
		}
		return key.x
	case *Tuple:
		defer nest()()
		var chain [2]any
		for _, item := range key.items {
			chain = [2]any{chain, identity(item)}
		}
		return chain
	}
	if n, ok := asInt(key); ok {
		return n
	} else if !comparesByIdentity(key) {
		refuse("a '%s' as a dictionary's key", typeOf(key).name)
	}
	return key
}

// find returns the place of a key's entry, or -1.
func (d *Dict) find(key Object) int {
	if s, ok := key.(*Str); ok {
		return d.findStr(s)
	}
	id := identity(key)
	if d.index == nil {
		return slices.IndexFunc(d.entries, func(e entry) bool { return e.key != nil && identity(e.key) == id })
	}
	return d.index[id] - 1
}

// findStr first looks for the very same string, since the compiler shares its names.
func (d *Dict) findStr(s *Str) int {
	if len(d.entries) == 0 {
		return -1
	}
	for i := 0; d.index == nil && i < len(d.entries); i++ {
		if d.entries[i].key == s {
			return i
		}
	}
	return d.findString(s.text)
}

func (d *Dict) findString(text string) int {
	if d.index != nil {
		return d.index[text] - 1
	}
	for i := range d.entries {
		if key, ok := d.entries[i].key.(*Str); ok && key.text == text {
			return i
		}
	}
	return -1
}

// get and getString return a borrowed reference, or nil.
func (d *Dict) get(key Object) Object        { return d.valueAt(d.find(key)) }
func (d *Dict) getString(text string) Object { return d.valueAt(d.findString(text)) }

func (d *Dict) valueAt(i int) Object {
	if i < 0 {
		return nil
	}
	return d.entries[i].value
}

func (d *Dict) set(key, value Object) { d.setAt(d.find(key), key, newRef(value)) }

// setAt is set, given what find has returned. It steals the value.
func (d *Dict) setAt(i int, key, value Object) {
	if i >= 0 {
		setRef(&d.entries[i].value, value)
		return
	}
	if len(d.entries) > 2*d.length+smallDict || d.index == nil && len(d.entries) >= smallDict {
		d.entries = slices.DeleteFunc(d.entries, func(e entry) bool { return e.key == nil })
		d.index = map[any]int{}
		for i, e := range d.entries {
			d.index[identity(e.key)] = i + 1
		}
	}
	d.entries = append(d.entries, entry{newRef(key), value})
	if d.index != nil {
		d.index[identity(key)] = len(d.entries)
	}
	d.resize(+1)
}

// setNew steals the value.
func (d *Dict) setNew(text string, value Object) {
	key := newStr(text)
	d.set(key, value)
	decref(key)
	decref(value)
}

// remove reports whether the key was there.
func (d *Dict) remove(key Object) bool {
	i := d.find(key)
	if i < 0 {
		return false
	}
	old := d.entries[i]
	d.entries[i] = entry{}
	delete(d.index, identity(key))
	d.resize(-1)
	decref(old.key)
	decref(old.value)
	return true
}

func (d *Dict) clear() {
	old := Dict{entries: d.entries}
	d.entries, d.index = nil, nil
	d.resize(-d.length)
	old.traverse(decref)
}

func (d *Dict) resize(change int) {
	d.changes++
	d.length += change
	if d == interp.globals {
		globalsVersion++
	}
}

func (d *Dict) update(other *Dict) {
	for key, value := range other.all {
		d.set(key, value)
	}
}

func (d *Dict) equals(other *Dict) bool {
	defer nest()()
	for key, value := range d.all {
		if theirs := other.get(key); theirs == nil || !isEqual(value, theirs) {
			return false
		}
	}
	return d.length == other.length
}

// iterate returns an iterator over whatever pick makes of each entry.
func (d *Dict) iterate(t *Type, pick func(entry) Object) Object {
	i, length, changes := 0, d.length, d.changes
	return newIterator(t, func() (Object, error) {
		if d.length != length {
			length = -1
			return nil, raise(runtimeError, "dictionary changed size during iteration")
		} else if d.changes != changes {
			refuse("iteration over a dictionary whose keys have been replaced")
		}
		for i < len(d.entries) {
			i++
			if d.entries[i-1].key != nil {
				return pick(d.entries[i-1]), nil
			}
		}
		return nil, nil
	}, newRef(d))
}

func (d *Dict) repr() (string, error) {
	var texts []string
	for key, value := range d.all {
		held := packTuple(key, value)
		text, err := joinTexts(held.items, repr, ": ")
		decref(held)
		if err != nil {
			return "", err
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", "), nil
}

func missingKey(key Object) error { return raiseNew(newException(keyError, newRef(key))) }

// defineView gives dictionaries a method such as `keys`, and returns its iterator.
func defineView(name, iterator string, pick func(entry) Object) func(*Dict) Object {
	viewType, iteratorType := newType("dict_"+name, objectType), defineIterator(newType(iterator, objectType))
	dictType.method(name, 0, 0, func(a arguments) (Object, error) { return newRecord(viewType, newRef(a.self)), nil })
	iterates(viewType, func(view *Record) Object { return view.fields[0].(*Dict).iterate(iteratorType, pick) })
	return func(d *Dict) Object { return d.iterate(iteratorType, pick) }
}

func init() {
	dictType.constructor(0, 1, func(a arguments) (Object, error) {
		d := newDict()
		if len(a.list) > 0 && typeOf(a.list[0]) == frameLocalsType {
			frameOfLocals(a.list[0]).copyVariables(d)
		} else if len(a.list) > 0 {
			d.update(argument[*Dict](a, 0))
		}
		d.update(a.keywords)
		return d, nil
	}, anyKeyword)
	lengths(dictType, func(d *Dict) int { return d.length })
	iterates(dictType, defineView("keys", "dict_keyiterator", func(e entry) Object { return newRef(e.key) }))
	defineView("values", "dict_valueiterator", func(e entry) Object { return newRef(e.value) })
	defineView("items", "dict_itemiterator", func(e entry) Object { return packTuple(e.key, e.value) })
	dictType.method("__repr__", 0, 0, func(a arguments) (Object, error) {
		return reprContainer(a.self, "{}", a.self.(*Dict).repr)
	})
	dictType.method("__contains__", 1, 1, func(a arguments) (Object, error) {
		return newBool(a.self.(*Dict).find(a.list[0]) >= 0), nil
	})
	dictType.method("__getitem__", 1, 1, func(a arguments) (Object, error) {
		if value := a.self.(*Dict).get(a.list[0]); value != nil {
			return newRef(value), nil
		}
		return nil, missingKey(a.list[0])
	})
	dictType.method("__setitem__", 2, 2, func(a arguments) (Object, error) {
		a.self.(*Dict).set(a.list[0], a.list[1])
		return None, nil
	})
	dictType.method("__delitem__", 1, 1, func(a arguments) (Object, error) {
		if !a.self.(*Dict).remove(a.list[0]) {
			return nil, missingKey(a.list[0])
		}
		return None, nil
	})
	dictType.method("get", 1, 2, func(a arguments) (Object, error) {
		if value := a.self.(*Dict).get(a.list[0]); value != nil {
			return newRef(value), nil
		}
		return newRefOrNone(a.optional(1)), nil
	})
}
