package validate

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kindsmith/kindsmith/kinds"
)

// parseRelease returns nil for an empty text.
func parseRelease(text string) (*version.Version, error) {
	if text == "" {
		return nil, nil
	}
	release, err := version.ParseGeneric(text)
	if err != nil || release.Major() != 1 {
		return nil, fmt.Errorf("%q is not a Kubernetes version, such as 1.33", text)
	}
	return version.MajorMinor(1, release.Minor()), nil
}

// reached reports whether the run's Kubernetes release is at or past one from a lifecycle tag.
func (c *Checker) reached(milestone string) bool {
	release, _ := parseRelease(milestone) // an empty one is never reached
	return release != nil && c.release.AtLeast(release)
}

// checkLifecycle reports a version that is deprecated, or is not served by the run's Kubernetes release.
func (c *Checker) checkLifecycle(entry *kinds.Entry, l kinds.Lifecycle, offByDefault bool) kinds.Findings {
	say := func(severity kinds.Severity, code kinds.Code, format string, args ...any) kinds.Findings {
		finding := kinds.FindingAt(&entry.Root, "apiVersion", code, "%s %s %s", entry.APIVersion, entry.Kind, fmt.Sprintf(format, args...))
		finding.Severity = severity
		return kinds.Findings{finding}
	}
	advice := func() string {
		if replacement := cmp.Or(c.catalog.Successor(entry.APIVersion, entry.Kind), l.Replacement); replacement != "" {
			return "; write " + replacement
		}
		return ""
	}
	deprecated := l.Deprecated
	if c.release != nil && l.DeprecatedIn != "" {
		deprecated = c.reached(l.DeprecatedIn)
	}
	switch {
	case c.release != nil && c.reached(l.RemovedIn):
		return say(kinds.Error, kinds.CodeUnknownKind, "was removed in Kubernetes %s%s", l.RemovedIn, advice())
	case c.release != nil && l.Introduced != "" && !c.reached(l.Introduced):
		return say(kinds.Error, kinds.CodeUnknownKind, "is first served by Kubernetes %s, not by %s", l.Introduced, c.release)
	case deprecated && l.RemovedIn != "":
		return say(kinds.Warning, CodeDeprecated, "is deprecated, and Kubernetes %s removes it%s", l.RemovedIn, advice())
	case deprecated:
		return say(kinds.Warning, CodeDeprecated, "is deprecated%s", advice())
	case offByDefault:
		return say(kinds.Warning, CodeNotEnabled, "is served only by a cluster that turns it on")
	}
	return nil
}
