package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/keyutil"
	"k8s.io/kube-openapi/pkg/util"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kindsmith/kindsmith/kinds"
)

// server is a kube-apiserver that this program started.
type server struct {
	client      *rest.RESTClient
	version     string
	definitions spec.Definitions
}

func startServer(ctx context.Context) (_ *server, stop func(), err error) {
	dir, err := os.MkdirTemp("", "kindsmith-conformance-")
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var started []*exec.Cmd
	stop = func() {
		cancel()
		for _, cmd := range started {
			_ = cmd.Wait() // it was killed
		}
		_ = os.RemoveAll(dir)
	}
	start := func(program string, args ...string) error {
		log, err := os.Create(filepath.Join(dir, program+".log"))
		if err != nil {
			return err
		}
		defer log.Close()
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
		if err := cmd.Start(); err != nil {
			return fmt.Errorf("%w; conda-forge has it, in the package etcd or kubernetes-server", err)
		}
		started = append(started, cmd)
		return nil
	}
	s, err := boot(ctx, dir, start)
	if err != nil {
		stop()
	}
	return s, stop, err
}

func boot(ctx context.Context, dir string, start func(program string, args ...string) error) (*server, error) {
	ports, portErr := freePorts(3)
	key, keyErr := keyutil.MakeEllipticPrivateKeyPEM()
	token := rand.Text()
	if err := errors.Join(portErr, keyErr, os.WriteFile(filepath.Join(dir, "key"), key, 0o600),
		os.WriteFile(filepath.Join(dir, "tokens"), []byte(token+",admin,admin,system:masters\n"), 0o600)); err != nil {
		return nil, err
	}
	etcd := "http://127.0.0.1:" + ports[0]
	if err := errors.Join(
		start("etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd, "--listen-peer-urls=http://127.0.0.1:"+ports[1], "--unsafe-no-fsync"),
		start("kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+ports[2],
			"--endpoint-reconciler-type=none", "--cert-dir=.", "--token-auth-file=tokens", "--authorization-mode=RBAC", "--enable-priority-and-fairness=false",
			"--service-account-issuer=https://kubernetes.default.svc", "--service-account-key-file=key", "--service-account-signing-key-file=key",
			"--service-cluster-ip-range=10.0.0.0/16,fd00::/108", "--allow-privileged", "--admission-control=AlwaysAdmit"),
	); err != nil {
		return nil, err
	}
	s := &server{}
	config := dynamic.ConfigFor(&rest.Config{Host: "https://127.0.0.1:" + ports[2], BearerToken: token, QPS: -1, WarningHandler: rest.NoWarnings{}})
	config.CAFile = filepath.Join(dir, "apiserver.crt")
	var info version.Info
	var api spec.Swagger
	if err := wait.PollUntilContextTimeout(ctx, time.Second, 2*time.Minute, false, func(ctx context.Context) (bool, error) {
		var err error
		s.client, err = rest.UnversionedRESTClientFor(config)
		return err == nil && s.client.Get().AbsPath("/readyz").Do(ctx).Error() == nil && s.get(ctx, "/version", &info) == nil && s.get(ctx, "/openapi/v2", &api) == nil, nil
	}); err != nil {
		log, _ := os.ReadFile(filepath.Join(dir, "kube-apiserver.log"))
		return nil, fmt.Errorf("kube-apiserver did not start: %w\n%s", err, log[max(0, len(log)-2000):])
	}
	s.version, s.definitions = info.GitVersion, api.Definitions
	return s, nil
}

func freePorts(count int) (ports []string, _ error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }() // it only held the port
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

func (s *server) get(ctx context.Context, path string, into any) error {
	data, err := s.client.Get().AbsPath(path).DoRaw(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// lacks reports whether the server's release does not know a field of a Go type.
func (s *server) lacks(typeName, field string) bool {
	definition, ok := s.definitions[util.ToRESTFriendlyName(typeName)]
	_, has := definition.Properties[field]
	return ok && !has
}

var errNotServed = errors.New("the server does not serve the kind")

// creator sends one document as a strict dry run, and returns why the server refuses it, if it does.
type creator func(namespace string, document []byte) (refusal string, _ error)

func (s *server) creator(ctx context.Context, k *kinds.Kind) (creator, error) {
	root := "/apis/" + k.APIVersion()
	if k.Group == "" {
		root = "/api/" + k.Version
	}
	var list metav1.APIResourceList
	if err := s.get(ctx, root, &list); err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	i := slices.IndexFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Kind == k.Kind && !strings.Contains(r.Name, "/") })
	if i < 0 {
		return nil, errNotServed
	}
	return func(namespace string, document []byte) (string, error) {
		at := root
		if k.Scope == kinds.Namespaced {
			at = path.Join(root, "namespaces", namespace)
		}
		err := s.client.Post().AbsPath(at, list.APIResources[i].Name).Param("dryRun", "All").Param("fieldValidation", "Strict").
			SetHeader("Content-Type", "application/json").Body(document).Do(ctx).Error()
		if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
			return status.Error(), nil
		}
		return "", err
	}, nil
}
