package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

var programsFile = flag.String("programs", "", "run the programs in this `file`, and skip any that is refused")

// A program has been compiled by CPython, and has the output that it gave there.
type program struct {
	Name, Source, Output string
	Pyc                  []byte
}

func readPrograms(t testing.TB, path string) (programs []program) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &programs)
	}
	if err != nil {
		t.Fatal(err)
	}
	return programs
}

// check runs a program with its counts checked. It returns the exit status, and what
// went wrong or "".
func (p program) check() (status int, problem string) {
	defer func() {
		if reason := recover(); reason != nil {
			problem = fmt.Sprintf("panic: %v\n%s", reason, debug.Stack())
		}
	}()
	setChecking(true)
	var stdout, stderr strings.Builder
	if status = run(p.Pyc, []string{p.Name}, &stdout, &stderr); status != 0 {
		return status, stderr.String()
	} else if stdout.String() != p.Output {
		return status, fmt.Sprintf("it printed\n%s\nwhere CPython printed\n%s", &stdout, p.Output)
	}
	return status, ""
}

// TestPrograms runs scenarios that cover the translated code. Each must print what it
// does on CPython, and leave every count right.
func TestPrograms(t *testing.T) {
	path := "testdata/programs.json"
	if *programsFile != "" {
		path = *programsFile
	}
	for _, p := range readPrograms(t, path) {
		t.Run(p.Name, func(t *testing.T) {
			if status, problem := p.check(); status == statusRefused && *programsFile != "" {
				t.Skip(problem)
			} else if problem != "" {
				t.Errorf("%s\nThe program is:\n%s", problem, p.Source)
			}
		})
	}
}
