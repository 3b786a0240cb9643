// Working out a run of arithmetic on ints with no objects in between. It is only for
// speed, and nothing here is particular to generators.

package main

// A formula is a run of instructions such as `(total*31 + value) % 1000`, in which
// each operation is applied to the result so far.
type formula struct {
	terms []term
	// taken is how many of the operands are on the stack.
	taken int
	// last is the last operation, which alone may be a comparison.
	last *instruction
}

type term struct {
	op operator
	// The operand is the constant, or else a slot. Slot -1 is the top of the stack.
	constant *Int
	slot     int
}

// These are the operators of the first term, and of one that is compared.
const (
	starting = inplace + iota
	comparing
)

const longestFormula = 8

// findFormula returns the longest formula that starts at an instruction, or nil.
func findFormula(in *instruction) (found *formula) {
	var terms []term
	for used, taken := 1, 0; in != nil && len(terms) <= used+1 && used < longestFormula; in = in.next {
		switch in.op {
		case opLoadFast, opLoadFastBorrow:
			terms = append(terms, term{slot: in.arg})
		case opLoadFastLoadFast, opLoadFastBorrowLoadFastBorrow:
			terms = append(terms, term{slot: in.arg >> 4}, term{slot: in.arg & 15})
		case opBinaryOp, opCompareOp:
			for found == nil && len(terms) < 2 {
				taken++
				terms = append([]term{{slot: -taken}}, terms...)
			}
			if len(terms) != used+1 || in.op == opBinaryOp && operator(in.arg) == subscripting {
				return found
			}
			found = &formula{terms, taken, in}
			if terms[0].op = starting; in.op == opCompareOp {
				terms[used].op = comparing
				return found
			}
			terms[used].op = operator(in.arg) % inplace
			used++
		default:
			constant, ok := in.constant.(*Int)
			if !ok {
				return found
			}
			terms = append(terms, term{constant: constant})
		}
	}
	return found
}

// value returns the result, which is 1 or 0 for a comparison. It gives up unless every
// operand and every result is an int.
func (formula *formula) value(f *frame) (a int, ok bool) {
	terms := formula.terms
	for i := range terms {
		t := &terms[i]
		operand := t.constant
		if operand == nil {
			slot := t.slot
			if slot < 0 {
				slot += f.Top
			}
			if operand, ok = f.Slots[slot].(*Int); !ok {
				return 0, false
			}
		}
		switch b := operand.n; {
		case t.op == starting:
			a = b
		case t.op == add && (a+b > a) == (b > 0):
			a += b
		case t.op == remainder && a >= 0 && b > 0:
			a %= b
		case t.op == comparing:
			return compareInts(formula.last.arg, a, b), true
		default:
			if a, ok = intOperation(t.op, a, b); !ok {
				return 0, false
			}
		}
	}
	return a, true
}

// compareInts reads COMPARE_OP's argument, whose bits 1, 2 and 3 are the result for
// less, greater and equal.
func compareInts(arg, a, b int) int {
	if a < b {
		return arg >> 1 & 1
	} else if a > b {
		return arg >> 2 & 1
	}
	return arg >> 3 & 1
}

// pushInt pushes an int for an instruction, and returns where to go on. If that only
// stores it, the variable's old int may be used again.
func (f *frame) pushInt(n int, next *instruction) *instruction {
	if next.op == opStoreFast {
		if old, ok := f.Slots[next.arg].(*Int); ok && old.reuse(n) {
			return next.next
		}
	}
	f.push(newInt(n))
	return next
}
