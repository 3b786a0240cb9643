// Resuming a generator with little use of the stack, where the call is as plain as
// `next(g)` or `g.send(n + 1)`. It is only for speed.

package main

// A callSite is a call of a global, or of a variable's method, with one simple argument.
type callSite struct {
	name *name
	// self is the variable whose method it is, or -1.
	self int
	// The argument is a formula's result, or else what one instruction loads.
	formula    *formula
	load, call *instruction
}

// findCall returns the call that starts at an instruction, or nil.
func findCall(in *instruction, top int) *callSite {
	site := callSite{self: -1}
	if in.plain.quick == opLoadFast && in.next.op == opLoadAttr && in.next.arg&1 != 0 {
		site.self, in = in.arg, in.next
	} else if in.op != opLoadGlobal || in.name.text != "next" || in.arg&1 == 0 {
		return nil
	}
	site.name, site.load, site.call = in.name, in.next.plain, in.next.next
	site.formula = findFormula(in.next, top)
	if site.formula != nil {
		site.call = site.formula.last.next
	} else if site.load.quick != opLoadFast && site.load.quick != opLoadConst {
		return nil
	}
	if site.call.op != opCall || site.call.arg != 1 {
		return nil
	}
	return &site
}

// run makes the call, unless what is called has no quick way.
func (site *callSite) run(f *frame) (suits bool, err error) {
	var self Object
	var builtin *Builtin
	if site.self >= 0 {
		// The variable keeps self alive, as it does for LOAD_FAST_BORROW.
		builtin, self = site.name.method, f.Slots[site.self]
	} else if site.name.globalVersion == globalsVersion {
		builtin, _ = (*site.name.global).(*Builtin)
	}
	if builtin == nil || builtin.withOne == nil {
		return false, nil
	}
	arg := site.load.constant
	if site.formula != nil {
		if site.formula.run(f) == nil {
			return false, nil
		}
		arg = f.pop()
	} else if arg != nil {
		incref(arg)
	} else {
		arg = newRef(f.Slots[site.load.arg])
	}
	f.InstrPtr, f.NextInstr = site.call.at, site.call.after
	result, suits, err := builtin.withOne(self, arg)
	decref(arg)
	if !suits {
		return false, nil
	}
	return true, f.pushResult(result, err)
}
