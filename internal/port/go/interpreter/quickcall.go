// Resuming a generator with little use of the stack, where the call is as plain as
// `next(g)` or `g.send(n + 1)`. It is only for speed.

package main

import "genmirror/objects"

// A callSite is `next(variable)`, or `variable.send(x)` where x is simple.
type callSite struct {
	// next is the global of that name, or else self is the variable.
	next *name
	self int
	// The argument is a formula's result, or else what one instruction loads.
	formula    *formula
	load, call *instruction
}

// builtinNextObject is what the name `next` means, unless the program has changed it.
var builtinNextObject *Builtin

// findCall returns the call that starts at an instruction, or nil.
func findCall(in *instruction, top int) *callSite {
	var site callSite
	if method := in.next; in.op == opLoadFast && method.op == opLoadAttr && method.name.text == "send" {
		site.self, in = in.arg, method
	} else if in.op == opLoadGlobal && in.name.text == "next" {
		site.next = in.name
	} else {
		return nil
	}
	site.load, site.call = in.next, in.next.next
	site.formula = findFormula(site.load, top)
	if site.formula != nil {
		site.call = site.formula.next
	} else if site.load.op != opLoadFast && site.load.constant == nil {
		return nil
	}
	if isForCall := in.arg&1 != 0; !isForCall || site.call.op != opCall || site.call.arg != 1 {
		return nil
	} else if site.next != nil && (site.load.op != opLoadFast || site.formula != nil) {
		return nil
	}
	return &site
}

// send and advance make the call, if it is one on a generator, and otherwise do nothing. The
// variable keeps the generator alive, as it does for LOAD_FAST_BORROW.

func (site *callSite) send(f *frame) (suits bool, err error) {
	gen := objects.GenCast(f.Slots[site.self])
	if gen == nil || gen.Kind == objects.KindAsyncGenerator {
		return false, nil
	}
	arg := site.load.constant
	if site.formula != nil {
		if site.formula.run(f) == nil {
			return false, nil
		}
		arg = f.pop()
	} else {
		if arg == nil {
			arg = f.Slots[site.load.arg]
		}
		incref(arg)
	}
	f.InstrPtr, f.NextInstr = site.call.at, site.call.after
	result, err := objects.GeneratorSend(gen, arg)
	decref(arg)
	return true, f.pushResult(result, err)
}

func (site *callSite) advance(f *frame) (suits bool, err error) {
	gen, ok := f.Slots[site.load.arg].(*objects.Generator)
	if !ok || site.next.globalVersion != globalsVersion || *site.next.global != builtinNextObject {
		return false, nil
	}
	f.InstrPtr, f.NextInstr = site.call.at, site.call.after
	item, err := objects.GenType.Iternext(gen)
	if item == nil {
		item, err = orStop(nil, err)
	}
	return true, f.pushResult(item, err)
}
