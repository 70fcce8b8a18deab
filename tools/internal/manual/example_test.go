package manual_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/kindsmith/kindsmith/generated/certmanager"
	"github.com/kindsmith/kindsmith/generated/flux"
	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/audit"
	"github.com/kindsmith/kindsmith/tools/validate"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// inExamples goes to the folder that the pages' paths start at, and returns the way back.
func inExamples() (leave func()) {
	back, err := os.Getwd()
	check(errors.Join(err, os.Chdir("../../../testdata/manual")))
	return func() { check(os.Chdir(back)) }
}

const identity = "apiVersion: cert-manager.io/v1\nkind: Certificate\nmetadata: {name: web}\n"

func Example_readme() {
	data := []byte(identity + "spec: {secretName: web-tls, issuerRef: {name: acme}}")
	blank := certmanager.CreateCertificate("web", "shop")   // its identity and nothing else
	certificate, err := certmanager.DecodeCertificate(data) // refuses what the API server would
	fmt.Println(blank.Kind, blank.Namespace, certificate.Spec.SecretName, err)
	// Output: Certificate shop web-tls <nil>
}

func Example_findings() {
	data := []byte(identity + "spec: {issuerRef: {name: acme}}")
	_, err := certmanager.DecodeCertificate(data)
	if findings, ok := errors.AsType[kinds.Findings](err); ok {
		for _, f := range findings {
			fmt.Println(f.Line, f.Column, f.Path, f.Code, f.Message)
		}
	}
	// Output: 4 1 spec.secretName required missing required field "secretName"
}

//nolint:ineffassign // the page shows two calls, and no handling of errors
func Example_components() {
	properties := map[string]any{"secretName": "web-tls", "issuerRef": map[string]any{"name": "acme"}}
	typed, err := certmanager.CertificateKind.Component("web", "shop", properties)         // decoded
	authored, err := certmanager.CertificateKind.Kind.Component("web", "shop", properties) // unstructured, as authored
	fmt.Println(typed.Spec.SecretName, authored.Object["spec"], err)
	// Output: web-tls map[issuerRef:map[name:acme] secretName:web-tls] <nil>
}

//nolint:ineffassign // the page shows two calls, and no handling of errors
func Example_catalog() {
	stream := []byte("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
	c := kinds.NewCatalog(k8s.Source, flux.Source)
	objects, err := c.Parse(stream, kinds.KeepUnknown) // typed where known, else unstructured
	text, err := c.Marshal(objects[0])                 // YAML without status: {} and nulls
	fmt.Printf("%T %q %v", objects[0], text, err)
	// Output: *v1.Namespace "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n" <nil>
}

func Example_validate() {
	defer inExamples()()
	ctx := context.Background()
	report, err := validate.Paths(ctx, []string{"apps"}, validate.Options{})
	fmt.Println(report.Results[0].Object(), report.Results[0].Status, err)
	// Output: Service shop/web valid <nil>
}

func Example_audit() {
	defer inExamples()()
	ctx := context.Background()
	report, err := audit.Dir(ctx, ".", audit.Options{})
	fmt.Println(report.Summary.Valid, report.Summary.Errors, err)
	// Output: 2 0 <nil>
}
