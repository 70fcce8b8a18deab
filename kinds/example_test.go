package kinds_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/kindsmith/kindsmith/generated/certmanager"
	"github.com/kindsmith/kindsmith/generated/cnpg"
	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/kinds"
)

func Example() {
	certificate := certmanager.CreateCertificate("web", "shop")
	certificate.Spec.SecretName = "web-tls"
	certificate.Spec.IssuerRef.Name = "acme"
	if err := certmanager.CertificateKind.Check(certificate); err != nil {
		log.Fatal(err)
	}
	text, err := kinds.NewCatalog(certmanager.Source).Marshal(certificate)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(text))
	// Output:
	// apiVersion: cert-manager.io/v1
	// kind: Certificate
	// metadata:
	//   name: web
	//   namespace: shop
	// spec:
	//   issuerRef:
	//     name: acme
	//   secretName: web-tls
}

func ExampleFindings() {
	_, err := certmanager.DecodeCertificate([]byte(`apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web}
spec:
  secretname: web-tls
  dnsName: [shop.example.com]
  issuerRef: {name: acme}
`))
	var findings kinds.Findings
	if errors.As(err, &findings) {
		for _, f := range findings {
			fmt.Println(f.Line, f.Code, f.Path, "-", f.Message)
		}
	}
	// Output:
	// 4 required spec.secretName - missing required field "secretName"
	// 5 letter-case spec.secretname - field "secretname" has the wrong letter case; write "secretName"
	// 6 unknown-field spec.dnsName - unknown field "dnsName"; did you mean "dnsNames"?
}

// The document is valid, but the Go type would drop the zero.
func ExampleTyped_Decode() {
	_, err := cnpg.DecodeDatabaseRole([]byte(`apiVersion: postgresql.cnpg.io/v1
kind: DatabaseRole
metadata: {name: reader}
spec: {name: reader, cluster: {name: orders}, connectionLimit: 0}
`))
	fmt.Println(err)
	// Output:
	// 4:64: spec.connectionLimit: the Go type drops 0, and the API server then applies the default -1; leave the field out for the default, or write another value
}

func ExampleKind_Component() {
	properties := map[string]any{"provisioner": "csi.example.com", "allowVolumeExpansion": true}
	asAuthored, err := k8s.StorageClassKind.Kind.Component("fast", "", properties)
	if err != nil {
		log.Fatal(err)
	}
	typed, err := k8s.StorageClassKind.Component("fast", "", properties)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(asAuthored.Object["provisioner"], *typed.AllowVolumeExpansion)
	// Output: csi.example.com true
}

func ExampleCatalog_Parse() {
	objects, err := kinds.NewCatalog(k8s.Source).Parse([]byte(`
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: example.com/v1, kind: Lamp, metadata: {name: desk}}
`), kinds.KeepUnknown)
	if err != nil {
		log.Fatal(err)
	}
	for _, object := range objects {
		fmt.Printf("%T %s\n", object, object.GetName())
	}
	// Output:
	// *v1.Namespace shop
	// *unstructured.Unstructured desk
}
