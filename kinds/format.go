package kinds

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/operation"
	"k8s.io/apimachinery/pkg/api/validate"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
)

// The formats of the types in built-in kinds that read themselves.
const (
	FormatBytes     = "byte"
	FormatQuantity  = "quantity"
	FormatTime      = "date-time"
	FormatMicroTime = "micro-time"
	FormatDuration  = "duration"
)

// FormatLongName is a DNS subdomain, which most objects' names are.
const FormatLongName = "k8s-long-name"

// isReadingFormat reports whether a value outside the format fails as it is
// read, and not only when it is validated.
func isReadingFormat(format string) bool {
	return slices.Contains([]string{FormatBytes, FormatQuantity, FormatTime, FormatMicroTime, FormatDuration}, format)
}

// FormatProblem says what keeps a text from being in a format of built-in
// kinds, or "" if nothing does. It reports false for an unknown format.
func FormatProblem(format, text string) (problem string, known bool) {
	if check := nativeFormat(format); check != nil {
		return check(text), true
	}
	return "", false
}

// formatCheck returns a function that says what is wrong with a string of
// the format, or nil for a format that the API server does not check.
func formatCheck(format string, t Type, native bool) func(string) string {
	if native {
		return nativeFormat(format)
	}
	if format == "" || t != String && t != IntOrString && t != "" || !strfmt.Default.ContainsName(format) {
		return nil
	}
	return func(text string) string {
		if strfmt.Default.Validates(format, text) {
			return ""
		}
		return "is not in the format " + format
	}
}

func nativeFormat(format string) func(string) string {
	switch format {
	case FormatBytes:
		return parses(decodeBase64, "is not base64")
	case FormatQuantity:
		return parses(ParseQuantity, "is not a quantity, such as 100m or 2Gi")
	case FormatTime:
		return parses(timeParser(time.RFC3339), "is not a time, such as 2026-01-02T15:04:05Z")
	case FormatMicroTime:
		return parses(timeParser(metav1.RFC3339Micro), "is not a time with microseconds, such as 2026-01-02T15:04:05.000000Z")
	case FormatDuration:
		return parses(time.ParseDuration, "is not a duration, such as 1h30m")
	default:
		return validatedFormat(format)
	}
}

// validatedFormat holds the formats of upstream's +k8s:format tag, and those
// of the other validators that apimachinery exports.
func validatedFormat(format string) func(string) string {
	switch format {
	case "k8s-short-name":
		return lists(content.IsDNS1123Label)
	case FormatLongName:
		return lists(content.IsDNS1123Subdomain)
	case "k8s-long-name-caseless":
		return lists(func(text string) []string { return content.IsDNS1123Subdomain(strings.ToLower(text)) })
	case "k8s-label-key":
		return lists(content.IsLabelKey)
	case "k8s-label-value":
		return lists(content.IsLabelValue)
	case "k8s-prefixed-label-key":
		return lists(content.IsPrefixedLabelKey)
	case "k8s-path-segment-name":
		return lists(content.IsPathSegmentName)
	case "k8s-uuid":
		return declares(validate.UUID[string])
	case "k8s-resource-pool-name":
		return declares(validate.ResourcePoolName[string])
	case "k8s-extended-resource-name":
		return declares(validate.ExtendedResourceName[string])
	case "k8s-resource-fully-qualified-name":
		return declares(validate.ResourceFullyQualifiedName[string])
	case "port-name":
		return lists(validation.IsValidPortName)
	case "percent":
		return lists(validation.IsValidPercent)
	case "config-key":
		return lists(validation.IsConfigMapKey)
	case "env-name":
		return lists(validation.IsRelaxedEnvVarName)
	case "header-name":
		return lists(validation.IsHTTPHeaderName)
	case "domain-prefixed-path":
		return refuses(validation.IsDomainPrefixedPath)
	case "fully-qualified-name":
		return refuses(validation.IsFullyQualifiedName)
	case "ip":
		return refuses(func(at *field.Path, text string) field.ErrorList {
			return validation.IsValidIPForLegacyField(at, text, true, nil)
		})
	case "cidr":
		return refuses(func(at *field.Path, text string) field.ErrorList {
			return validation.IsValidCIDRForLegacyField(at, text, true, nil)
		})
	case "canonical-ip":
		return refuses(validation.IsValidIP)
	case "canonical-cidr":
		return refuses(validation.IsValidCIDR)
	case "no-backsteps", "descending-path", "volume-path":
		return func(text string) string { return pathProblem(format, text) }
	default:
		return nil
	}
}

func pathProblem(format, text string) string {
	switch {
	case slices.Contains(strings.Split(text, "/"), ".."):
		return `must not have ".." as a part`
	case format != "no-backsteps" && strings.HasPrefix(text, "/"):
		return "must be a relative path"
	case format == "volume-path" && strings.HasPrefix(text, ".."):
		return `must not start with ".."`
	default:
		return ""
	}
}

func lists(check func(string) []string) func(string) string {
	return func(text string) string {
		if problems := check(text); len(problems) > 0 {
			return fmt.Sprintf("is invalid: %s", withoutRegexp(problems[0]))
		}
		return ""
	}
}

func refuses(check func(*field.Path, string) field.ErrorList) func(string) string {
	return lists(func(text string) (problems []string) {
		for _, err := range check(nil, text) {
			problems = append(problems, cmp.Or(err.Detail, "it is empty"))
		}
		return problems
	})
}

func declares(check func(context.Context, operation.Operation, *field.Path, *string, *string) field.ErrorList) func(string) string {
	return refuses(func(at *field.Path, text string) field.ErrorList {
		return check(context.Background(), operation.Operation{Type: operation.Create}, at, &text, nil)
	})
}

// withoutRegexp cuts the regular expression from the end of one of upstream's messages.
func withoutRegexp(message string) string {
	short, _, cut := strings.Cut(message, ", regex used for validation is")
	if cut && strings.Count(short, "(") > strings.Count(short, ")") {
		short += ")"
	}
	return short
}

func parses[T any](parse func(string) (T, error), problem string) func(string) string {
	return func(text string) string {
		if _, err := parse(text); err != nil {
			return problem
		}
		return ""
	}
}

func timeParser(layout string) func(string) (time.Time, error) {
	return func(text string) (time.Time, error) { return time.Parse(layout, text) }
}

func decodeBase64(text string) ([]byte, error) { return base64.StdEncoding.DecodeString(text) }
