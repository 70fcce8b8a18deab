// Package app compiles applications into checked Kubernetes objects. Rules lower
// documents, components, traits and policies onto kind components, and every
// object then passes the API server's verdict and the environment policy.
// Package builtin has the rules that the command uses.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/policy"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// DefaultDomain starts the keys of the tier annotation and the component label.
const DefaultDomain = "launcher.gokure.dev"

// Input is a file of documents. A chart's path starts at the folder of Name.
type Input struct {
	Name string
	Data []byte
}

// Options are the settings of a build.
type Options struct {
	// Profiles hold one ClusterProfile, and any CapabilityDefinitions.
	Profiles []Input
	// Policy holds every object. Nil is the zero policy, which denies the five security switches.
	Policy *policy.Policy
	// Namespace outranks the one that an application states.
	Namespace string
	// FluxNamespace is where Flux's own objects go, with the ConfigMaps and Secrets that they read.
	FluxNamespace string
	// Domain defaults to [DefaultDomain], and ComponentLabel to DOMAIN/component.
	Domain, ComponentLabel string
	// ReservedKeys are label and annotation keys, or prefixes that end in a slash, that no object may have.
	ReservedKeys []string
	// Naming names what the author did not. It is called concurrently, and must depend on its request alone.
	Naming func(NameRequest) (name string, ok bool)
	// CRDs are files and folders that outrank the pinned ones.
	CRDs []string
	// Offline takes charts and manifests from the cache alone. CacheDir defaults to kindsmith in the user's cache folder.
	Offline  bool
	CacheDir string
}

// build is what all applications of one run share.
type build struct {
	Options
	ctx           context.Context
	registry      *Registry
	checker       *validate.Checker
	fetcher       *fetch.Client
	capabilities  capabilities
	profileFailed bool
	applications  []*application
	log
}

// Build compiles every application of the inputs. If the documents are at
// fault the error is [Problems], with all of them; any other error means that the run could not be made.
func (r *Registry) Build(ctx context.Context, inputs []Input, options Options) (*Result, error) {
	options.Policy, options.Domain = cmp.Or(options.Policy, new(policy.Policy)), cmp.Or(options.Domain, DefaultDomain)
	options.ComponentLabel = cmp.Or(options.ComponentLabel, options.Domain+"/component")
	if err := errors.Join(r.Seal(), options.check()); err != nil {
		return nil, err
	}
	checker, err := validate.NewChecker(validate.Options{Config: validate.Config{CRDs: options.CRDs}, Policy: options.Policy})
	if err != nil {
		return nil, err
	}
	b := &build{Options: options, ctx: ctx, registry: r, checker: checker}
	b.fetcher = &fetch.Client{Dir: options.CacheDir, Online: !options.Offline, Allow: options.Policy.CheckHost}
	b.readProfiles()
	b.readInputs(inputs)
	parallel.Each(ctx, b.applications, (*application).lower)
	b.finish()
	result := &Result{}
	for _, a := range b.applications {
		result.Bundles = append(result.Bundles, a.bundle())
	}
	b.checkCollisions(result.Bundles)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if result.Warnings = b.collect(); result.Warnings.hasError() {
		return nil, result.Warnings
	}
	return result, nil
}

func (o *Options) check() (err error) {
	refuse := func(what, value string, problems []string) {
		if value != "" && len(problems) > 0 {
			err = errors.Join(err, fmt.Errorf("the %s %q: %s", what, value, problems[0]))
		}
	}
	refuse("namespace", o.Namespace, validation.IsDNS1123Label(o.Namespace))
	refuse("Flux namespace", o.FluxNamespace, validation.IsDNS1123Label(o.FluxNamespace))
	refuse("domain", o.Domain, validation.IsDNS1123Subdomain(o.Domain))
	refuse("component label", o.ComponentLabel, validation.IsQualifiedName(o.ComponentLabel))
	for _, key := range o.ReservedKeys {
		if strings.HasSuffix(key, "/") {
			refuse("reserved prefix", key, validation.IsQualifiedName(key+"name"))
		} else {
			refuse("reserved key", key, validation.IsQualifiedName(key))
		}
	}
	return err
}

// collect returns all problems in the order of the files.
func (b *build) collect() Problems {
	all := b.concealed()
	for _, a := range b.applications {
		all = append(all, a.concealed()...)
		for _, u := range a.units {
			all = append(all, u.concealed()...)
		}
	}
	return all.sorted()
}
