package document

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var floatSpelling = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)
})

// plainScalar gives unquoted text the meaning it has for kubectl, which reads
// YAML 1.1. A float is returned as it is: NaN, infinite or whole.
func plainScalar(text string) Node {
	if text == "" {
		return Node{}
	}
	switch text {
	case "~", "null", "Null", "NULL":
		return Node{}
	case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return NewBool(true)
	case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return NewBool(false)
	case ".nan", ".NaN", ".NAN":
		return rawFloat(math.NaN())
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return rawFloat(math.Inf(1))
	case "-.inf", "-.Inf", "-.INF":
		return rawFloat(math.Inf(-1))
	}
	switch first := text[0]; {
	case first == '.':
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return rawFloat(f)
		}
	case first == '+' || first == '-' || '0' <= first && first <= '9':
		if n, ok := number(strings.ReplaceAll(text, "_", "")); ok {
			return n
		}
	}
	return NewString(text)
}

func number(digits string) (Node, bool) {
	// Most text that starts with a digit, such as 5m or 1.2.3, is no number, and a failed parse is slow.
	if strings.Trim(digits, "+-.0123456789abcdefABCDEFoOxX") != "" || strings.Count(digits, ".") > 1 {
		return Node{}, false
	}
	if i, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return NewInt(i), true
	}
	if u, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return rawFloat(float64(u)), true
	}
	if f, err := strconv.ParseFloat(digits, 64); err == nil && floatSpelling().MatchString(digits) {
		return rawFloat(f), true
	}
	if binary, ok := strings.CutPrefix(digits, "0b"); ok { // a sign may follow the prefix
		i, err := strconv.ParseInt(binary, 2, 64)
		return NewInt(i), err == nil
	}
	return Node{}, false
}

func rawFloat(f float64) Node { return Node{Kind: Float, bits: math.Float64bits(f)} }

// wholeAsWritten returns the integer that JSON spells for a whole float. Past
// 2^53 that is the shortest spelling padded with zeros, not the exact value.
func wholeAsWritten(f float64) int64 {
	i, _ := strconv.ParseInt(strconv.FormatFloat(f, 'f', -1, 64), 10, 64) // the caller checked the range
	return i
}

// taggedScalar reads text under an explicit tag. A tag that YAML does not
// define, such as !env_var, leaves a string.
func taggedScalar(tag, text string) (Node, error) {
	var want Kind
	switch tag {
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return Node{}, errors.New("the !!binary value is not base64")
		}
		return NewString(string([]rune(string(data)))), nil // JSON replaces each byte that is not UTF-8
	case "!!null":
		want = Null
	case "!!bool":
		want = Bool
	case "!!int":
		want = Int
	case "!!float":
		want = Float
	default:
		return NewString(text), nil
	}
	n := plainScalar(text)
	if want == Float && n.Kind == Int {
		n = rawFloat(n.Float())
	}
	if n.Kind != want {
		return Node{}, fmt.Errorf("the value is tagged %s but is %s", tag, n.Kind)
	}
	return n, nil
}

// keyText spells a scalar key as kubectl does when it turns YAML into JSON.
func keyText(key Node) (string, bool) {
	switch key.Kind {
	case String:
		return key.Text, true
	case Bool, Int:
		return key.JSON(), true
	case Float:
		text := strconv.FormatFloat(key.Float(), 'g', -1, 32)
		return strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf", "NaN", ".nan").Replace(text), true
	default:
		return "", false
	}
}
