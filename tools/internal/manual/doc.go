// Package manual holds the tests that keep the README, the pages under docs, the Action and the pre-commit hooks true.
package manual
