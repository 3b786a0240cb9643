// Frame objects, which are what a program sees of a frame.

package main

import (
	"fmt"

	"genmirror/objects"
)

// FrameObject shows a frame. If it outlives the frame, it takes over the contents.
type FrameObject struct {
	objects.ObjectHead
	frame   *frame
	isOwner bool
	// generator is borrowed. It holds the frame, and so this object, until isOwner is set.
	generator *objects.GenObject
	back      Object
	// overwritten keeps the values that `f_locals` has replaced, as CPython does.
	overwritten []Object
}

var (
	frameType       = newType("frame", objectType)
	frameLocalsType = newType("FrameLocalsProxy", objectType)

	freeFrameObjects freeList[FrameObject]
)

// object borrows the frame's object, which it makes if need be.
func (f *frame) object() *FrameObject {
	if f.FrameObj == nil {
		o := freeFrameObjects.getEmpty()
		o.frame, o.generator, f.FrameObj = f, f.Generator, o
		track(o, &o.ObjectHead)
	}
	return f.FrameObj.(*FrameObject)
}

func (*FrameObject) class() *Type { return frameType }

func (o *FrameObject) traverse(visit func(Object)) {
	if o.isOwner {
		o.frame.traverse(visit)
	}
	visit(o.back)
	visitAll(o.overwritten, visit)
}

// takeOwnership moves a finished frame's contents to a copy that o keeps.
func (o *FrameObject) takeOwnership() {
	f := o.frame
	kept := &frame{code: f.code, locals: f.locals}
	kept.Slots, kept.Top = append([]Object(nil), f.Slots[:f.Top]...), f.Top
	kept.Executable, kept.Funcobj, kept.InstrPtr = newRef(f.code).(*Code), f.Funcobj, f.InstrPtr
	if kept.isIncomplete() {
		kept.InstrPtr = f.code.firstResume + 1
	}
	o.back = newRef(o.caller())
	o.frame, o.isOwner, o.generator = kept, true, nil
	clear(f.Slots[:f.Top])
	f.Funcobj, f.Top, f.locals = nil, 0, nil
}

// caller borrows `f_back`, or returns nil.
func (o *FrameObject) caller() Object {
	if previous := firstComplete(o.frame.Previous); previous != nil {
		return previous.object()
	}
	return o.back
}

func frameClear(a arguments) (Object, error) {
	o := a.self.(*FrameObject)
	if o.generator != nil {
		return objects.FrameClearImpl(o.generator)
	} else if !o.isOwner {
		return nil, raise(runtimeError, "cannot clear an executing frame")
	}
	overwritten := o.overwritten
	o.overwritten = nil
	decrefAll(overwritten)
	o.frame.clearLocals()
	return None, nil
}

// newLocals is `f_locals`.
func newLocals(o *FrameObject) Object {
	if o.frame.code.flags&coOptimized != 0 {
		return newRecord(frameLocalsType, newRef(o))
	}
	return o.frame.namespace()
}

// namespace returns the variables of a module or a class body.
func (f *frame) namespace() Object {
	if f.locals == nil || f.locals == interp.globals || f.code.variableCount > 0 {
		refuse("the variables of a module or a class body as a dictionary")
	}
	return newRef(f.locals)
}

func frameOfLocals(proxy Object) *frame { return proxy.(*Record).fields[0].(*FrameObject).frame }

func setLocal(a arguments) (Object, error) {
	o := a.self.(*Record).fields[0].(*FrameObject)
	f := o.frame
	i := f.variableIndex(argument[*Str](a, 0).text)
	if i < 0 || i >= f.Top {
		refuse("new variables in f_locals")
	} else if cell := f.cellAt(i); cell != nil {
		setRef(&cell.contents, newRef(a.list[1]))
	} else if f.Slots[i] != a.list[1] {
		o.overwritten = append(o.overwritten, f.Slots[i])
		f.Slots[i] = newRef(a.list[1])
	}
	return None, nil
}

func init() {
	frameType.method("clear", 0, 0, frameClear)
	reprs(frameType, func(o *FrameObject) string {
		c := o.frame.code
		return fmt.Sprintf("<frame at %p, file %s, line %d, code %s>", o, quote(c.filename.text), o.frame.line(), c.name.text)
	})
	computed(frameType, "f_locals", newLocals)
	getter(frameType, "f_code", func(o *FrameObject) Object { return o.frame.code })
	getter(frameType, "f_back", (*FrameObject).caller)
	intGetter(frameType, "f_lasti", func(o *FrameObject) int { return 2 * o.frame.InstrPtr })
	intGetter(frameType, "f_lineno", func(o *FrameObject) int { return o.frame.line() })
	getter(frameType, "f_generator", func(o *FrameObject) Object {
		if o.generator == nil {
			return nil
		}
		return o.generator.AsObject()
	})

	frameLocalsType.method("__setitem__", 2, 2, setLocal)
	frameLocalsType.method("__getitem__", 1, 1, func(a arguments) (Object, error) {
		f, name := frameOfLocals(a.self), argument[*Str](a, 0).text
		if value := f.variable(f.variableIndex(name)); value != nil {
			return newRef(value), nil
		}
		return nil, raise(keyError, "local variable '%s' is not defined", quote(name))
	})
	iterates(frameLocalsType, func(proxy Object) Object {
		f, names := frameOfLocals(proxy), newList()
		defer decref(names)
		for i, name := range f.code.variables.items {
			if f.variable(i) != nil {
				names.items = append(names.items, newRef(name))
			}
		}
		return iterateItems(listIteratorType, names, &names.items)
	})
}
