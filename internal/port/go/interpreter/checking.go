// Finding mistakes in the counting: a leak, a count below zero, or a use after
// free. Each stops the program, and names the object and the places involved.

package main

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
)

// A place is a point in the program and in the Go. It is only spelled out when
// something is wrong.
type place struct {
	code    *Code
	instr   int
	callers [8]uintptr
}

// A history is what is known of an object, for the report.
type history struct {
	class       string
	made, freed place
	// Where the translated code has taken references to it.
	taken []uintptr
}

var histories = map[Object]*history{}

func here() (p place) {
	if f := currentFrame(); f != nil {
		p.code, p.instr = f.code, f.InstrPtr
	}
	runtime.Callers(3, p.callers[:])
	return p
}

func noteMade(o Object) { histories[o] = &history{class: typeOf(o).name, made: here()} }

func noteFreed(o Object) { histories[o].freed = here() }

func noteTaken(o Object) {
	if h := histories[o]; h != nil {
		var callers [4]uintptr
		for _, pc := range callers[:runtime.Callers(3, callers[:])] {
			if !slices.Contains(h.taken, pc) {
				h.taken = append(h.taken, pc)
			}
		}
	}
}

func (p place) String() string {
	where := strings.Join(goLines(p.callers[:]), ", from ")
	if p.code == nil {
		return where
	}
	return fmt.Sprintf("%s, running %s:%d", where, p.code.filename.text, p.code.line(p.instr))
}

// goLines returns the file and line of each call, apart from those that only count.
func goLines(callers []uintptr) (lines []string) {
	for _, pc := range callers {
		frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		folder, file := path.Split(frame.File)
		if pc != 0 && !slices.Contains([]string{"refcount.go", "counting.go", "checking.go", "references.go", "runtime.go"}, file) {
			lines = append(lines, fmt.Sprintf("%s/%s:%d", path.Base(folder), file, frame.Line))
		}
	}
	return lines
}

func describe(o Object, problem string) string {
	h := histories[o]
	if h == nil {
		return fmt.Sprintf("a %T %s", o, problem)
	}
	text := fmt.Sprintf("a '%s' object %s\n  made at %s", h.class, problem, h.made)
	if lines := goLines(h.taken); lines != nil {
		text += "\n  references taken at " + strings.Join(lines, ", ")
	}
	if h.freed != (place{}) {
		text += "\n  freed at " + h.freed.String()
	}
	return text
}

func fail(o Object, problem string) {
	panic(stop{statusMiscounts, describe(o, problem) + "\n  noticed at " + here().String()})
}

// failCount reports an object whose count is negative.
func failCount(o Object) {
	if headOf(o).Refcnt < freed/2 {
		fail(o, "is used after it was freed")
	}
	fail(o, "has a count below zero")
}

func checkAlive(o Object) {
	if head := headOf(o); head != nil && head.Refcnt < 0 {
		failCount(o)
	}
}

// checkForLeaks runs when nothing should be left. It names the objects that have
// references too many, and not those that they keep alive.
func checkForLeaks() {
	if !checking {
		return
	}
	var leaks []string
	for i, count := range outsideReferences() {
		if count > 0 {
			leaks = append(leaks, describe(tracked[i], fmt.Sprintf("has leaked, with a count %d too high", count)))
		}
	}
	if thread.Depth != 0 {
		leaks = append(leaks, fmt.Sprintf("the recursion depth ends at %d", thread.Depth))
	}
	if leaks != nil {
		panic(stop{statusMiscounts, strings.Join(leaks, "\n")})
	}
}
