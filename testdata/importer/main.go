// This program stands for another module that imports one generated package.
package main

import (
	"fmt"
	"log"

	"github.com/kindsmith/kindsmith/generated/certmanager"
)

func main() {
	created := certmanager.CreateCertificate("web", "shop")
	fmt.Printf("%s %s/%s\n", created.Kind, created.Namespace, created.Name)

	decoded, err := certmanager.DecodeCertificate([]byte(`
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web, namespace: shop}
spec:
  secretName: web-tls
  issuerRef: {name: acme}
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decoded.Spec.SecretName)
}
