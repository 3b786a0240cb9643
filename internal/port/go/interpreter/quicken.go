// Preparing instructions to run quickly. Nothing here changes what a program does.
//
// A code object has two arrays of instructions, each with an entry for every code unit.
// `instructions` has the bytecode in CPython's order. The eval loop runs `quickened`, in
// which each entry is a copy of the first instruction from that place that does any work. A
// copy's `op` is one of CPython's opcodes, and its `quick` is the one that the loop switches on. If a
// quick way does not suit, the loop runs the original, `plain`, and then goes back to the copies.

package main

import "genmirror/objects"

// These opcodes are the interpreter's own. Each tries a quick way first.
const (
	// quickFirstRun looks for a formula or a call that starts here.
	quickFirstRun opcode = opResume + 1 + iota
	quickFormula
	quickTest
	quickSend
	quickNext
	// As in CPython, a SEND or a FOR_ITER that has run once tries SEND_GEN or FOR_ITER_GEN.
	quickSendGen
	quickForIter
	// quickUnlessDue does nothing, unless it is time to collect garbage.
	quickUnlessDue
	quickGlobal
)

// quicken links the instructions, and looks up their arguments.
func (c *Code) quicken() {
	c.quickened = make([]instruction, len(c.instructions)+1)
	for at := range c.instructions {
		in := &c.instructions[at]
		in.next = &c.quickened[in.after]
		switch in.op {
		case opJumpBackward:
			in.next = &c.quickened[in.after-in.arg]
		case opPopJumpIfTrue, opPopJumpIfNone:
			in.target = &c.quickened[in.after+in.arg]
		case opPopJumpIfFalse, opPopJumpIfNotNone:
			in.target, in.next = in.next, &c.quickened[in.after+in.arg]
		case opLoadGlobal, opLoadAttr:
			in.name = &c.names[in.arg>>1]
		case opStoreAttr:
			in.name = &c.names[in.arg]
		case opLoadConst:
			in.constant = c.consts.items[in.arg]

		// These are run as the simpler opcodes that they come to.
		case opLoadSmallInt:
			in.op, in.constant = opLoadConst, smallInt(in.arg)
		case opPushNull:
			in.op = opLoadConst
		case opLoadFastBorrow:
			in.op = opLoadFast
		case opLoadFastLoadFast, opLoadFastBorrowLoadFastBorrow:
			in.split(opLoadFast, opLoadFast)
		case opStoreFastLoadFast:
			in.split(opStoreFast, opLoadFast)
		case opStoreFastStoreFast:
			in.split(opStoreFast, opStoreFast)
		}
		in.quick = in.op
	}
	for at := range c.instructions {
		if plain := c.skipJumps(at); plain != nil {
			c.quickened[at] = plain.copy()
		}
	}
}

func (in *instruction) copy() instruction {
	copied := *in
	copied.quick, copied.plain = quickFirstRun, in
	return copied
}

// split makes two instructions of one that stands for two.
func (in *instruction) split(first, second opcode) {
	other := *in
	other.op, other.quick, other.arg = second, second, in.arg&15
	in.op, in.arg, in.next = first, in.arg>>4, new(other.copy())
}

// choose decides how an instruction is to run, given the top of the stack before it.
func (in *instruction) choose(top int) {
	in.formula = findFormula(in, top)
	if in.formula != nil && in.formula.isTest(top) {
		in.quick = quickTest
	} else if in.formula != nil {
		in.quick = quickFormula
	} else if in.site = findCall(in, top); in.site != nil && in.site.next != nil {
		in.quick = quickNext
	} else if in.site != nil {
		in.quick = quickSend
	} else if in.op == opLoadGlobal {
		in.quick = quickGlobal
	} else if in.op == opResume || in.op == opJumpBackward {
		in.quick = quickUnlessDue
	} else {
		in.quick = in.plain.quick
	}
}

// become changes how a copy runs, and with it any other copy that has yet to run.
func (in *instruction) become(quick opcode) { in.quick, in.plain.quick = quick, quick }

// skipJumps returns the first instruction from a place that does more than go on.
func (c *Code) skipJumps(at int) *instruction {
	for at < len(c.instructions) {
		switch in := &c.instructions[at]; {
		case in.op == opJumpForward:
			at = in.after + in.arg
		case in.op == opJumpBackwardNoInterrupt:
			at = in.after - in.arg
		case in.op == opNop, in.op == opNotTaken, in.op == opExtendedArg,
			// All that can be pending is a collection, which can wait for a loop or a call.
			in.op == opResume && in.arg&objects.ResumeOpargLocationMask != objects.ResumeAtFuncStart:
			at = in.after
		default:
			return in
		}
	}
	return nil
}

// orPlain returns where the quick way has led if it has worked, and else the plain instruction.
func (in *instruction) orPlain(hasWorked bool, after *instruction) *instruction {
	if hasWorked {
		return after
	}
	return in.plain
}

// unlessIdle passes over a RESUME or a backward jump that has nothing to do.
func (in *instruction) unlessIdle() *instruction {
	if in.quick == quickUnlessDue && len(tracked) < collectAt {
		return in.next
	}
	return in
}

// branch returns where a conditional jump goes. Its target is the way for true, or for None.
func (in *instruction) branch(truth bool) *instruction {
	if truth {
		return in.target
	}
	return in.next
}
