package replay

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A recording is a text file. Each line is a verb and some words, separated by
// tabs, and may end with a line of the C.
//
//	version  2                   the format of the lines below; without this, it is 1
//	program  NAME CALLS          the calls below, of CALLS in all, are this program's
//	call     FUNCTION ARGUMENTS  the interpreter calls the translated code
//	given    OBJECT FIELD VALUE  what a field holds when the code next gets control
//	sets     OBJECT FIELD VALUE  what the code must have put there when it gives it up
//	asks     FUNCTION ARGUMENTS  the code must call the runtime
//	gets     RESULTS             the runtime's answer
//	returns  RESULTS             the code must return
//
// A value is a Go literal, the name of a constant, a list in square brackets,
// or a label such as Frame#2, which means the same object throughout one call.
type program struct {
	name  string
	made  int      // how many calls it made, repeats included
	calls [][]step // the distinct ones
}

// A step is one line of a recording.
type step struct {
	verb   string
	words  []string
	cLine  string // such as Objects/genobject.c:391
	origin string // its own file and line
}

func readRecording(path string) ([]*program, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var programs []*program
	var current *program
	version := "1"
	for i, line := range strings.Split(string(text), "\n") {
		line, cLine, _ := strings.Cut(strings.TrimSuffix(line, "\r"), "\t// ")
		words := strings.Split(line, "\t")
		s := step{words[0], words[1:], cLine, fmt.Sprintf("%s:%d", path, i+1)}
		switch {
		case line == "":
		case s.verb == "version" && len(s.words) == 1:
			if version = s.words[0]; version != "2" {
				return nil, fmt.Errorf("%s: a later genmirror made this recording", s.origin)
			}
		case s.verb == "program" && len(s.words) == 2:
			current = &program{name: s.words[0]}
			current.made, _ = strconv.Atoi(s.words[1])
			programs = append(programs, current)
		case s.verb == "call" && current != nil && len(s.words) > 0:
			current.calls = append(current.calls, []step{s})
		case current != nil && len(current.calls) > 0:
			last := &current.calls[len(current.calls)-1]
			if version == "1" {
				*last = append(*last, fromVersion1(s)...)
			} else {
				*last = append(*last, s)
			}
		default:
			return nil, fmt.Errorf("%s: this is not a recording", s.origin)
		}
	}
	return programs, nil
}

// fromVersion1 returns a step of version 1, with the steps that it left out.
func fromVersion1(s step) []step {
	implied := func(verb string, words ...string) step {
		return step{verb, words, s.cLine, s.origin}
	}
	switch {
	case (s.verb == "given" || s.verb == "sets") && len(s.words) == 3 && s.words[1] == "Generator":
		// Its code took every frame for a generator's, and did not ask for the owner.
		return []step{s, implied("given", s.words[0], "Owner", "FrameOwnedByGenerator")}
	case s.verb == "asks" && len(s.words) == 2 && s.words[0] == "TuplePack":
		// Its code walked the stack once for a coroutine's origin. The C walks it twice.
		var steps []step
		for depth, info := range strings.Fields(strings.Trim(s.words[1], "[]")) {
			steps = append(steps, implied("asks", "GetFrameInfo", strconv.Itoa(depth)), implied("gets", info))
		}
		return append(steps, s)
	}
	return []step{s}
}

// String describes a step that the code takes.
func (s step) String() string {
	switch s.verb {
	case "call", "asks":
		return fmt.Sprintf("%s(%s)", s.words[0], strings.Join(s.words[1:], ", "))
	case "returns":
		return strings.TrimSpace("return " + strings.Join(s.words, ", "))
	}
	return fmt.Sprintf("%s.%s = %s", s.words[0], s.words[1], s.words[2])
}
