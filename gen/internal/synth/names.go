package synth

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindsmith/kindsmith/gen/internal/model"
)

// scope is the identifiers that are taken.
type scope map[string]bool

// claim returns the name, numbered if it is taken.
func (s scope) claim(name string) string {
	free := name
	for n := 2; s[free]; n++ {
		free = name + strconv.Itoa(n)
	}
	s[free] = true
	return free
}

// reservedFields are the names that a field would clash with or hide.
func reservedFields(isKind bool) scope {
	taken := scope{"DeepCopy": true, "DeepCopyInto": true}
	if isKind {
		taken["DeepCopyObject"] = true
		for _, embedded := range []reflect.Type{reflect.TypeFor[metav1.TypeMeta](), reflect.TypeFor[metav1.ObjectMeta]()} {
			taken[embedded.Name()] = true
			for method := range reflect.PointerTo(embedded).Methods() {
				taken[method.Name] = taken[method.Name] || strings.HasPrefix(method.Name, "Get") || strings.HasPrefix(method.Name, "Set")
			}
		}
	}
	return taken
}

// named names every type and constant, and returns the types, kinds first.
func (d *designer) named() []*model.GoType {
	taken := scope{}
	for _, t := range d.kinds {
		t.Name, t.Use = taken.claim(d.uses[t][0].words[0]), d.uses[t][0].path
		taken[t.Name+"List"] = true
	}
	// An ending belongs to one shape if no other's first use has it.
	endings := map[string]int{}
	for _, t := range d.others {
		slices.SortStableFunc(d.uses[t], func(a, b use) int {
			// The shallowest and shortest name is the most general.
			return cmp.Or(cmp.Compare(len(a.words), len(b.words)), cmp.Compare(len(a.words[len(a.words)-1]), len(b.words[len(b.words)-1])))
		})
		t.Use = d.uses[t][0].path
		for _, name := range d.uses[t][0].endings() {
			endings[name]++
		}
		for _, at := range d.uses[t] {
			if len(at.words) == 2 {
				t.Aliases = append(t.Aliases, taken.claim(at.words[0]+at.words[1]))
			}
		}
	}
	for _, t := range d.others {
		if len(t.Aliases) > 0 {
			t.Name, t.Aliases = t.Aliases[0], t.Aliases[1:]
			continue
		}
		names := d.uses[t][0].endings()
		shortest := slices.IndexFunc(names, func(name string) bool { return endings[name] == 1 && !taken[name] })
		t.Name = taken.claim(names[(shortest+len(names))%len(names)])
	}
	slices.SortFunc(d.others, func(a, b *model.GoType) int { return strings.Compare(a.Name, b.Name) })
	for _, t := range d.others {
		for i := range t.Values {
			t.Values[i].Name = taken.claim(t.Name + words(t.Values[i].Value))
		}
	}
	return slices.Concat(d.kinds, d.others)
}

// endings are the names that a use offers, shortest first. A bare Spec between a kind and a field says nothing.
func (u use) endings() []string {
	parts := u.words
	if len(parts) > 2 && parts[1] == "Spec" {
		parts = slices.Delete(slices.Clone(parts), 1, 2)
	}
	var names []string
	for i := len(parts) - 1; i >= 0; i-- {
		names = append(names, strings.Join(parts[i:], ""))
	}
	return names
}

var (
	// A word is a run of capitals, or of other letters and digits after at most one capital.
	word = regexp.MustCompile(`\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{Nd}]+|\p{Lu}`)
	// initialisms are the words that Go writes in capitals.
	initialisms = strings.Fields("acl api ca cidr cpu crd dns grpc http https id ip json oci sql ssh tcp tls ttl udp uid uri url uuid xml yaml")
	symbols     = map[rune]string{
		'!': "Not", '=': "Equal", '<': "Less", '>': "Greater", '~': "Tilde", '*': "Star", '+': "Plus", '-': "Minus",
		'/': "Slash", '.': "Dot", '&': "And", '|': "Or", '%': "Percent", '_': "Underscore", ' ': "Space",
	}
)

// words spells any text with what an identifier may hold after its first letter.
func words(text string) string {
	var out strings.Builder
	for _, part := range word.FindAllString(text, -1) {
		if runes := []rune(part); slices.Contains(initialisms, strings.ToLower(part)) {
			out.WriteString(strings.ToUpper(part))
		} else {
			out.WriteString(string(unicode.ToUpper(runes[0])) + string(runes[1:]))
		}
	}
	if out.Len() == 0 {
		for _, r := range text {
			out.WriteString(cmp.Or(symbols[r], "Symbol"))
		}
	}
	return cmp.Or(out.String(), "Empty")
}

// identifier returns an exported identifier for any text.
func identifier(text string) string {
	name := words(text)
	if !unicode.IsUpper([]rune(name)[0]) {
		return "X" + name
	}
	return name
}

// singular names one item of a list, as far as English is regular.
func singular(name string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"uses", "us"}, {"ches", "ch"}, {"xes", "x"}, {"ss", "ss"}, {"us", "us"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(name, ending[0]); ok && stem != "" {
			return stem + ending[1]
		}
	}
	return name
}
