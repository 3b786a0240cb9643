// Interpreter runs a compiled Python 3.14 program, with the translated code
// doing everything that generators do.
//
//	go run ./interpreter program.pyc [ARGS...]
//
// It is a reference for porters, and not another Python. It counts references as
// CPython does, and no goroutine ever holds a frame. What it lacks is refused by
// name. Start reading at runtime_objects.go and runtime_vm.go, which are what a
// port supplies, and then at generators.go and eval.go, which call the
// translated code. quicken.go, quickcall.go and formula.go are only for speed, and
// so is the build tag inline.
//
// Unless its comment says otherwise, a function here borrows its arguments and
// returns a new reference. An error is a new reference to its exception.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
)

func main() {
	name := flag.String("name", "", "the program's `name` in sys.argv")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: interpreter [-name NAME] (PROGRAM.pyc | -) [ARGS...]")
		os.Exit(statusRefused)
	}
	flag.Parse()
	argv := flag.Args()
	if len(argv) == 0 {
		flag.Usage()
	}
	pyc, err := readProgram(argv[0])
	if err != nil {
		fmt.Fprintln(os.Stderr, "interpreter:", err)
		os.Exit(statusRefused)
	}
	if *name != "" {
		argv[0] = *name
	}
	os.Exit(run(pyc, argv, os.Stdout, os.Stderr))
}

func readProgram(path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(os.Stdin)
	}
	return os.ReadFile(path)
}
