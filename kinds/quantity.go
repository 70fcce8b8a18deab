package kinds

import (
	"errors"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// mostDigits bounds a quantity's length and its exponent. Kubernetes' own
// arithmetic, in the API server too, takes hours over 1e-999999999.
const mostDigits = 10_000

var errEndlessQuantity = errors.New("as a quantity it has more than the limit of " + strconv.Itoa(mostDigits) + " digits")

// ParseQuantity reads a quantity as a field of a built-in kind does, but refuses one too long to work with.
func ParseQuantity(text string) (resource.Quantity, error) {
	if isEndlessQuantity(text) {
		return resource.Quantity{}, errEndlessQuantity
	}
	return resource.ParseQuantity(strings.Trim(text, " "))
}

func isEndlessQuantity(text string) bool {
	text = strings.TrimSpace(text)
	suffix := strings.TrimLeft(text, "+-.0123456789")
	if len(text)-len(suffix) > mostDigits {
		return true
	}
	if len(suffix) < 2 || suffix[0] != 'e' && suffix[0] != 'E' {
		return false
	}
	exponent, err := strconv.ParseInt(suffix[1:], 10, 64)
	return err == nil && (exponent > mostDigits || exponent < -mostDigits)
}
