// Example runs each generator's body on a goroutine, as gopy does, beneath the
// translated code:
//
//	go run ./example
//
// frame.go and drop.go are the parts to copy. This file is a Python program,
// written out in Go, and it prints what CPython prints.
package main

import (
	"fmt"

	"genmirror/objects"
)

// tally is:
//
//	total = 0
//	try:
//	    while True:
//	        total += yield total
//	except KeyError:
//	    return total
//	finally:
//	    print("  tally: finally")
func tally(f *Frame) (objects.Object, error) {
	total := 0
	sent, err := f.Yield(total)
	for err == nil {
		total += sent.(int)
		sent, err = f.Yield(total)
	}
	fmt.Println("  tally: finally")
	if objects.ErrExceptionMatches(err, keyError) {
		return total, nil
	}
	return nil, err
}

// outer is:
//
//	try:
//	    return (yield (yield from tally()))
//	finally:
//	    print("  outer: finally")
func outer(f *Frame) (objects.Object, error) {
	value, err := f.YieldFrom(NewGenerator("tally", tally))
	if err == nil {
		value, err = f.Yield(value)
	}
	fmt.Println("  outer: finally")
	return value, err
}

// stubborn is:
//
//	while True:
//	    try:
//	        yield "again"
//	    except GeneratorExit:
//	        pass
func stubborn(f *Frame) (objects.Object, error) {
	for {
		_, err := f.Yield("again")
		if err != nil && !objects.ErrExceptionMatches(err, objects.GeneratorExit) {
			return nil, err
		}
	}
}

func show(value objects.Object, err error) {
	if err != nil {
		fmt.Println("  raises", err)
	} else {
		fmt.Println("  gives", value)
	}
}

func main() {
	none := objects.None()

	fmt.Println("send and throw")
	gen := NewGenerator("tally", tally)
	show(objects.GeneratorSend(gen, 1))
	show(objects.GeneratorSend(gen, none))
	show(objects.GeneratorSend(gen, 5))
	show(objects.GeneratorThrow(gen, &exception{class: keyError}))

	fmt.Println("delegation")
	gen = NewGenerator("outer", outer)
	show(objects.GeneratorSend(gen, none))
	show(objects.GeneratorSend(gen, 7))
	show(objects.GeneratorThrow(gen, &exception{class: keyError}))
	show(objects.GeneratorSend(gen, "done"))

	fmt.Println("close")
	gen = NewGenerator("outer", outer)
	show(objects.GeneratorSend(gen, none))
	show(objects.GeneratorClose(gen))

	fmt.Println("re-entry")
	gen = NewGenerator("selfish", func(f *Frame) (objects.Object, error) {
		return f.YieldFrom(gen)
	})
	show(objects.GeneratorSend(gen, none))

	fmt.Println("dropped")
	show(objects.GeneratorSend(NewGenerator("outer", outer), none))
	Collect()

	fmt.Println("dropped, and ignoring GeneratorExit")
	show(objects.GeneratorSend(NewGenerator("stubborn", stubborn), none))
	Collect()
}
