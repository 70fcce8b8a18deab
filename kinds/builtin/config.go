package builtin

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
)

func configRules() []rule { return []rule{on(configMap), on(secret)} }

func totalSize[V string | []byte](values map[string]V) (size int) {
	for _, value := range values {
		size += len(value)
	}
	return size
}

func dataSize(r *report, size int) {
	if size > corev1.MaxSecretSize {
		r.invalid("data", "the values have %d bytes in all, and the limit is %d", size, corev1.MaxSecretSize)
	}
}

func configMap(r *report, c *corev1.ConfigMap) {
	dataSize(r, totalSize(c.Data)+totalSize(c.BinaryData))
	for key := range c.BinaryData {
		if _, ok := c.Data[key]; ok {
			r.invalid(entry("binaryData", key), "the key is in data too")
		}
	}
}

func secret(r *report, s *corev1.Secret) {
	values, paths := map[string][]byte{}, map[string]string{}
	for key, value := range s.Data {
		values[key], paths[key] = value, entry("data", key)
	}
	for key, value := range s.StringData {
		values[key], paths[key] = []byte(value), entry("stringData", key)
	}
	dataSize(r, totalSize(values))
	demand := func(key string) bool {
		if paths[key] == "" {
			r.required(entry("data", key), "a Secret of the type %s needs this key", s.Type)
		}
		return paths[key] != ""
	}
	demandJSON := func(key string) {
		if demand(key) && json.Unmarshal(values[key], new(map[string]json.RawMessage)) != nil {
			r.invalid(paths[key], "must be a JSON object")
		}
	}
	switch s.Type {
	case corev1.SecretTypeServiceAccountToken:
		r.notEmpty(entry("metadata.annotations", corev1.ServiceAccountNameKey), s.Annotations[corev1.ServiceAccountNameKey])
	case corev1.SecretTypeDockercfg:
		demandJSON(corev1.DockerConfigKey)
	case corev1.SecretTypeDockerConfigJson:
		demandJSON(corev1.DockerConfigJsonKey)
	case corev1.SecretTypeBasicAuth:
		if paths[corev1.BasicAuthUsernameKey] == "" {
			demand(corev1.BasicAuthPasswordKey)
		}
	case corev1.SecretTypeSSHAuth:
		if key := corev1.SSHAuthPrivateKey; demand(key) {
			r.notEmpty(paths[key], string(values[key]))
		}
	case corev1.SecretTypeTLS:
		demand(corev1.TLSCertKey)
		demand(corev1.TLSPrivateKeyKey)
	}
}
