package builtin

import (
	"crypto/x509"
	"encoding/pem"
	"strings"

	certificatesv1 "k8s.io/api/certificates/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

func certificateRules() []rule { return []rule{on(signingRequest), on(trustBundle)} }

func signerName(r *report, at, name string) {
	domain, path, _ := strings.Cut(name, "/")
	valid := strings.Contains(domain, ".") && len(domain) <= validation.DNS1123SubdomainMaxLength
	for label := range strings.SplitSeq(domain, ".") {
		valid = valid && len(validation.IsDNS1123Label(label)) == 0
	}
	for part := range strings.SplitSeq(path, ".") {
		valid = valid && len(validation.IsDNS1123Subdomain(part)) == 0
	}
	if !valid {
		r.invalid(at, "%q must be a domain, a slash and a name, such as example.com/signer", name)
	}
}

func signingRequest(r *report, spec *certificatesv1.CertificateSigningRequestSpec) {
	if signerName(r, "signerName", spec.SignerName); spec.SignerName == "kubernetes.io/legacy-unknown" {
		r.invalid("signerName", "this version does not take the legacy signer")
	}
	block, _ := pem.Decode(spec.Request)
	if block == nil || block.Type != "CERTIFICATE REQUEST" {
		r.invalid("request", "must be a CERTIFICATE REQUEST in PEM")
	} else if request, err := x509.ParseCertificateRequest(block.Bytes); err != nil || request.CheckSignature() != nil {
		r.invalid("request", "the request is malformed, or its signature is wrong")
	}
}

func trustBundle(r *report, bundle *certificatesv1.ClusterTrustBundle) {
	prefix := ""
	if signer := bundle.Spec.SignerName; signer != "" {
		signerName(r, "spec.signerName", signer)
		prefix = strings.ReplaceAll(signer, "/", ":") + ":"
	}
	if rest, ok := strings.CutPrefix(r.name(), prefix); ok {
		r.optionalFormat("metadata.name", rest, longName)
	} else if r.name() != "" {
		r.invalid("metadata.name", "must start with %s, for its signer", prefix)
	}
	seen := map[string]bool{}
	for block, rest := pem.Decode([]byte(bundle.Spec.TrustBundle)); block != nil; block, rest = pem.Decode(rest) {
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil || block.Type != "CERTIFICATE" || len(block.Headers) > 0 || !certificate.IsCA || !certificate.BasicConstraintsValid || seen[string(block.Bytes)] {
			r.invalid("spec.trustBundle", "block %d must be a CA's certificate that no other block repeats", len(seen)+1)
		}
		seen[string(block.Bytes)] = true
	}
	if len(seen) == 0 {
		r.invalid("spec.trustBundle", "must hold a certificate in PEM")
	}
}
