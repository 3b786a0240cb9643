// Preparing instructions to run quickly. Nothing here changes what a program does.

package main

import "genmirror/objects"

// These opcodes are the interpreter's own. Each tries a quick way first.
const (
	// As in CPython, a SEND or a FOR_ITER that has run once tries SEND_GEN or FOR_ITER_GEN.
	quickSendGen opcode = opResume + 1 + iota
	quickForIter
	// quickUnlessDue does nothing, unless it is time to collect garbage.
	quickUnlessDue
	quickGlobal
	// quickMethod loads the method that its name last led to.
	quickMethod
	// quickCall is a call with one argument.
	quickCall
	quickFormula
)

// uncounted takes the counts of constants that have no head.
var uncounted objects.ObjectHead

// quicken links the instructions, and looks up their arguments.
func (c *Code) quicken() {
	c.starts = make([]*instruction, len(c.instructions)+1)
	for at := range c.instructions {
		c.starts[at] = c.skipJumps(at)
	}
	for at := range c.instructions {
		in := &c.instructions[at]
		in.next = c.starts[in.after]
		switch in.op {
		case opJumpBackward:
			in.quick, in.next = quickUnlessDue, c.starts[in.after-in.arg]
		case opResume:
			in.quick = quickUnlessDue
		case opPopJumpIfTrue:
			in.target = c.starts[in.after+in.arg]
		case opPopJumpIfFalse:
			in.target, in.next = in.next, c.starts[in.after+in.arg]
		case opLoadGlobal:
			in.quick, in.name = quickGlobal, &c.names[in.arg>>1]
		case opLoadAttr:
			if in.name = &c.names[in.arg>>1]; in.arg&1 != 0 {
				in.quick = quickMethod
			}
		case opCall:
			if in.arg == 1 {
				in.quick = quickCall
			}
		case opStoreAttr:
			in.name = &c.names[in.arg]
		case opLoadConst:
			in.constant = c.consts.items[in.arg]
		case opLoadSmallInt:
			in.constant = &smallInts[in.arg+5]
		}
		if in.head = headOf(in.constant); in.head == nil {
			in.head = &uncounted
		}
	}
	for at := range c.instructions {
		in := &c.instructions[at]
		if in.formula = findFormula(in); in.formula != nil {
			in.quick = quickFormula
		}
	}
}

// skipJumps returns the first instruction from a place that does more than go on.
func (c *Code) skipJumps(at int) *instruction {
	for at < len(c.instructions) {
		switch in := &c.instructions[at]; {
		case in.op == opJumpForward:
			at = in.after + in.arg
		case in.op == opJumpBackwardNoInterrupt:
			at = in.after - in.arg
		case in.op == opNop, in.op == opNotTaken, in.op == opExtendedArg,
			// vm.Resume does nothing after a delegate's yield.
			in.op == opResume && in.arg&objects.ResumeOpargLocationMask >= objects.ResumeAfterYieldFrom:
			at = in.after
		default:
			return in
		}
	}
	return nil
}

// branch returns where a conditional jump goes. Its target is the way for true.
func (in *instruction) branch(truth bool) *instruction {
	if truth {
		return in.target
	}
	return in.next
}
