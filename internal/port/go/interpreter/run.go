// A program's life, from loading it to the check for leaks.

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"genmirror/objects"
)

// The exit statuses that the program does not choose itself.
const (
	statusUncaught  = 1
	statusRefused   = 2
	statusMiscounts = 3
	// statusInterrupted is what a shell shows when SIGINT has ended CPython.
	statusInterrupted = 130
)

// thread is the one Python thread.
var thread *objects.ThreadState

// state is what a program can change, apart from its objects and its thread.
type state struct {
	stdout *bufio.Writer
	stderr io.Writer
	// isInteractive is set if each line is to be shown as it is printed.
	isInteractive bool

	globals *Dict
	modules map[string]*Instance

	auditHooks     []Object
	warningFilters []warningFilter
	warned         map[warning]bool
	gcDisabled     bool
}

var interp state

// A stop ends the program at once. It is a panic, so that no `except` can turn
// something that the interpreter lacks into a wrong answer.
type stop struct {
	status  int
	message string
}

// refuse stops the program, and names what the interpreter lacks.
func refuse(format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	panic(stop{statusRefused, position() + ": unsupported: the Go interpreter does not have " + what})
}

// A lacking stands where CPython has an attribute or a constant that this
// interpreter does not. It is the name to refuse.
type lacking struct {
	objects.ObjectHead
	what string
}

func lacks(what string) *lacking { return &lacking{static, what} }

// run runs the contents of a .pyc file, and returns the exit status.
func run(pyc []byte, argv []string, stdout, stderr io.Writer) (status int) {
	defer func() {
		interp.stdout.Flush()
		switch reason := recover().(type) {
		case nil:
		case stop:
			fmt.Fprintln(stderr, reason.message)
			status = reason.status
		default:
			panic(reason)
		}
	}()
	start(argv, stdout, stderr)
	module := newFunction(loadCode(pyc))
	result, err := runBody(module, interp.globals)
	decref(result)
	decref(module)
	if err != nil {
		status = reportUncaught(exceptionOf(err))
		decref(err)
	}
	shutDown()
	return status
}

func start(argv []string, stdout, stderr io.Writer) {
	thread = &objects.ThreadState{ThreadBase: objects.ThreadBase{Limit: 1000}, ExcInfo: &objects.ErrStackItem{}}
	interp = state{stdout: bufio.NewWriter(stdout), stderr: stderr, warned: map[warning]bool{}}
	if file, ok := stdout.(*os.File); ok {
		info, err := file.Stat()
		interp.isInteractive = err == nil && info.Mode()&os.ModeCharDevice != 0
	}
	resetHeap()
	interp.modules = newModules(argv)
	interp.globals = newDict()
	interp.globals.setNew("__name__", newStr("__main__"))
	interp.globals.setNew("__doc__", None)
	for _, name := range []string{"__file__", "__cached__", "__spec__", "__loader__", "__package__", "__builtins__"} {
		interp.globals.setNew(name, lacks(name))
	}
}

// shutDown frees everything. As in CPython, the program's variables are garbage
// in a cycle, so every finalizer runs while they can still be used.
func shutDown() {
	collect()
	orderFrom(interp.globals)
	decref(interp.globals)
	collect()

	// CPython has no sys.stdout by the time that it drops the program's hooks.
	flush()
	interp.stdout = bufio.NewWriter(io.Discard)
	for _, module := range interp.modules {
		module.dict.clear()
	}
	hooks := append(interp.auditHooks, thread.AsyncGenFirstiter, thread.AsyncGenFinalizer)
	interp.auditHooks, thread.AsyncGenFirstiter, thread.AsyncGenFinalizer = nil, nil, nil
	decrefAll(hooks)
	for tries := 0; tries < 10 && collect() > 0; tries++ { // Finalizers can make more garbage.
	}
	for _, filter := range interp.warningFilters {
		decref(filter.category)
	}
	for _, module := range interp.modules {
		decref(module)
	}
	collect()
	checkForLeaks()
}

func write(text string) {
	if _, err := interp.stdout.WriteString(text); err != nil {
		flush()
	}
}

func flush() {
	if err := interp.stdout.Flush(); err != nil {
		panic(stop{statusUncaught, "cannot print: " + err.Error()})
	}
}

// writeError writes to stderr, after whatever has been printed so far.
func writeError(format string, args ...any) {
	interp.stdout.Flush()
	fmt.Fprintf(interp.stderr, format, args...)
}
