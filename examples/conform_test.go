// This test runs the scenarios on an interpreter called gopy, with no Python at
// hand, and honours a baseline. Write its data with:
//
//	genmirror conform --export testdata/conform
//	genmirror conform --against gopy --baseline testdata/known.json --update-baseline
package conform

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// A listing is the index of scenarios, or a baseline.
type listing struct {
	Scenarios []struct{ Name, Status string }
}

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func load(t *testing.T, path string) listing {
	var found listing
	if err := json.Unmarshal(read(t, path), &found); err != nil {
		t.Fatal(path, err)
	}
	return found
}

func unix(text []byte) string { return strings.ReplaceAll(string(text), "\r\n", "\n") }

func TestConform(t *testing.T) {
	baseline, known := load(t, "testdata/known.json"), map[string]string{}
	for _, scenario := range baseline.Scenarios {
		known[scenario.Name] = scenario.Status
	}
	for _, scenario := range load(t, "testdata/conform/scenarios.json").Scenarios {
		t.Run(scenario.Name, func(t *testing.T) {
			t.Parallel()
			path := "testdata/conform/" + scenario.Name
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			command := exec.CommandContext(ctx, "gopy", path+".py")
			command.WaitDelay = time.Second
			output, err := command.Output()
			got, want := unix(output), unix(read(t, path+".out"))

			status, listed := known[scenario.Name]
			knownToDiffer := listed && status != "pass"
			switch passes := err == nil && got == want; {
			case passes && knownToDiffer:
				t.Error("it passes now: update the baseline")
			case passes:
			case knownToDiffer:
				t.Skip("known to " + status)
			case !listed:
				t.Skip("not in the baseline")
			default:
				t.Errorf("error: %v\ngot:\n%s\nwant:\n%s", err, got, want)
			}
		})
	}
}
