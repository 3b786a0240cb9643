// The table of opcodes that few programs use. The file of each feature fills it in.

package main

type opcodeBody func(f *frame, arg int) error

var rareOpcodes [256]opcodeBody

// onOperands makes an opcode that takes so many values from the stack, lends them to a
// function, and pushes its result unless that is nil.
func onOperands(count int, evaluate func(f *frame, arg int, x []Object) (Object, error)) opcodeBody {
	return func(f *frame, arg int) error {
		operands := f.popMany(count)
		result, err := evaluate(f, arg, operands)
		decrefAll(operands)
		if result != nil {
			f.push(result)
		}
		return err
	}
}
