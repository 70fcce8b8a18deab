package gen_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/gen"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/testdata/widgets/generated/widgets"
)

func TestCommittedOutputIsWhatTheGeneratorWrites(t *testing.T) {
	for _, config := range []string{"kindgen.yaml", "testdata/widgets/kindgen.yaml"} {
		output, err := gen.Generate("../" + config)
		if err != nil {
			t.Fatal(err)
		}
		if drift := output.Drift(); drift != "" {
			t.Errorf("%s\nTo mend it, run: go run ./tools/kindgen --config %s", drift, config)
		}
		if len(output.Pending) > 0 {
			t.Errorf("to settle:\n%v", output.Pending)
		}
	}
}

func TestDescriptorStatesWhatTheMarkersAndTheGoTypeSay(t *testing.T) {
	k := widgets.WidgetKind
	var got []string
	for _, field := range k.RequiredFields() {
		got = append(got, fmt.Sprint("required ", field))
	}
	for _, value := range k.Defaults() {
		got = append(got, fmt.Sprint("default ", value))
	}
	for _, rule := range k.Rules() {
		got = append(got, fmt.Sprint("rule ", rule.Path, " ", rule.NeedsStored))
	}
	for _, spot := range k.Spots() {
		got = append(got, fmt.Sprint(spot.Class, " ", spot.Path))
	}
	want := []string{
		"required {spec true}", "required {spec.colour true}", "required {spec.tags false}",
		"default {spec.port 179}", `default {spec.version "v2"}`,
		"rule spec false", "rule spec.colour true",
		"self-coded spec.every", "self-coded spec.fragile", "refused-zero spec.listener.priority",
		"narrow spec.port", "dropped-zero spec.port", "dropped-zero spec.tags", "hidden-default spec.version",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestGeneratedDecoderHandlesEachSpot(t *testing.T) {
	const filled = `{"colour":"red","tags":["a"],"version":"v2"`
	for spec, want := range map[string]string{
		"tags: [a]":                           filled + "}",
		"tags: [a], every: 60m":               filled + `,"every":"1h0m0s"}`,
		"tags: [a], awkward: '`a\"b`1/'":      filled + ",\"awkward\":\"`a\\\"b`1/\"}",
		"tags: [a], size: 180":                "rule spec",
		"tags: [a], port: 0":                  "go-changes spec.port",
		"tags: [a], port: 65536, every: 7d":   "go-cannot-read spec.port; go-cannot-read spec.every",
		"tags: []":                            "go-writes spec.tags",
		"tags: [a], listener: {}":             "go-writes spec.listener.priority",
		"tags: [a], fragile: {mode: explode}": "go-cannot-read spec.fragile.mode",
		"tags: [a], fragile: {mood: calm}":    "unknown-field spec.fragile.mood",
	} {
		widget, err := widgets.DecodeWidget([]byte("{apiVersion: widgets.example.com/v1, kind: Widget, metadata: {name: a}, spec: {colour: red, " + spec + "}}"))
		var got string
		if findings, ok := errors.AsType[kinds.Findings](err); ok {
			for _, f := range findings {
				got += fmt.Sprintf("; %s %s", f.Code, f.Path)
			}
			got = got[2:]
		} else {
			text, _ := json.Marshal(widget.Spec)
			got = string(text)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}
