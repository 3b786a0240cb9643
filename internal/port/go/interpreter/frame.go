// Frames: a call's variables and its value stack.

package main

import (
	"fmt"

	"genmirror/objects"
)

// A frame is the translated code's Frame, with what that leaves to a port. The Data
// of its objects.FrameBase leads back here. Its Slots are the variables, and then the
// stack. Those below Top are owned, or nil.
type frame struct {
	objects.Frame
	code *Code
	// locals is set in a module or a class body.
	locals *Dict
}

// newFrame steals the function.
func newFrame(fn *Function) *frame {
	f := fn.code.emptyFrame()
	fn.code.Refcnt++
	f.Executable, f.Funcobj, f.Owner = fn.code, fn, objects.FrameOwnedByThread
	f.InstrPtr, f.ReturnOffset = 0, 0
	return f
}

// emptyFrame returns a frame that holds no references. One that is reused has had
// its variables cleared already.
func (c *Code) emptyFrame() *frame {
	f := c.freeFrames.get()
	f.Top = c.variableCount
	if f.code == nil {
		f.Data, f.code, f.Slots = f, c, make([]Object, f.Top+c.stackSize)
	}
	return f
}

func (f *frame) recycle() {
	if !checking {
		f.Previous = nil
		f.code.freeFrames.put(f)
	}
}

// push steals a reference.
func (f *frame) push(o Object) {
	top := f.Top
	f.Slots[top], f.Top = o, top+1
}

func (f *frame) pop() Object {
	f.Top--
	return f.Slots[f.Top]
}

// popMany returns the top of the stack, which is good until the next push.
func (f *frame) popMany(count int) []Object {
	f.Top -= count
	return f.Slots[f.Top : f.Top+count]
}

// peek borrows the value at a depth, where 1 is the top.
func (f *frame) peek(depth int) Object { return f.Slots[f.Top-depth] }

// clearLocals drops the stack from the top, and then the variables from the last.
func (f *frame) clearLocals() {
	slots := f.Slots[:f.Top]
	f.Top = 0
	for i := len(slots) - 1; i >= 0; i-- {
		setRef(&slots[i], nil)
	}
	if locals := f.locals; locals != nil {
		f.locals = nil
		decref(locals)
	}
}

func (f *frame) traverse(visit func(Object)) {
	visit(f.Executable)
	visit(f.Funcobj)
	if f.locals != nil {
		visit(f.locals)
	}
	visitAll(f.Slots[:f.Top], visit)
}

// isIncomplete reports whether a frame is hidden from the program: it only stands for
// Go code, or has not reached its body.
func (f *frame) isIncomplete() bool {
	return f.Owner == objects.FrameOwnedByInterpreter ||
		f.Owner != objects.FrameOwnedByGenerator && f.InstrPtr < f.code.firstResume
}

// firstComplete returns the first frame from here down that a program can see, or nil.
func firstComplete(f *objects.Frame) *frame {
	for ; f != nil; f = f.Previous {
		if !frameOf(f).isIncomplete() {
			return frameOf(f)
		}
	}
	return nil
}

func currentFrame() *frame { return firstComplete(thread.CurrentFrame) }

// frameAt returns the frame that is so many calls out, or nil.
func frameAt(depth int) *frame {
	f := currentFrame()
	for ; f != nil && depth > 0; depth-- {
		f = firstComplete(f.Previous)
	}
	return f
}

func (f *frame) line() int { return f.code.line(f.InstrPtr) }

// position says where the program is, for a message.
func position() string {
	if f := currentFrame(); f != nil {
		return fmt.Sprintf("%s:%d", f.code.filename.text, f.line())
	}
	return "at exit"
}

// variableIndex returns -1 if there is no such variable.
func (f *frame) variableIndex(name string) int {
	for i := range f.code.variables.items {
		if f.code.variableName(i) == name {
			return i
		}
	}
	return -1
}

// cellAt returns the cell that holds a variable, or nil if it is stored directly.
func (f *frame) cellAt(index int) *Cell {
	cell, _ := f.Slots[index].(*Cell)
	return cell
}

// variable borrows a variable's value, or returns nil if it has none.
func (f *frame) variable(index int) Object {
	if index < 0 || index >= min(f.Top, f.code.variableCount) {
		return nil
	} else if cell := f.cellAt(index); cell != nil {
		return cell.contents
	}
	return f.Slots[index]
}

func (f *frame) copyVariables(into *Dict) {
	for i, name := range f.code.variables.items {
		if value := f.variable(i); value != nil {
			into.set(name, value)
		}
	}
}

func (f *frame) addTraceback(e *Exception) {
	tb := freeTracebacks.get()
	*tb = Traceback{next: e.traceback, frame: f.object(), lasti: f.InstrPtr}
	tb.frame.Refcnt++
	track(tb, &tb.ObjectHead)
	e.traceback = tb
}
