//go:build unix

package main

import (
	"fmt"
	"strings"
)

// job is one thing that users do, at a small size, a large one and ten times that.
type job struct {
	name    string
	sizes   []int
	prepare func(*input) trial
}

var jobs = []job{
	{"validate, files", []int{1, 500, 5000}, validateFiles},
	{"validate, stream", []int{1, 500, 5000}, validateStream},
	{"decode", []int{1}, decode("Certificate")},
	{"decode", []int{1}, decode("Deployment")},
	{"decode", []int{1}, decode("HTTPRoute")},
	{"decode", []int{400, 4000}, decode("PrometheusRule")},
	{"audit", []int{1, 100, 1000}, audit},
	{"build", []int{1, 1000, 10_000}, build},
	{"layout", []int{1, 1000, 10_000}, layout},
	{"kindgen", []int{1, 100, 1000}, generate},
	{"explain", []int{1, 200, 2000}, lookUp("explain", "deployment.spec")},
	{"schemas", []int{1, 200, 2000}, lookUp("schemas", "--out="+output)},
	{"kinds", []int{1}, func(in *input) trial {
		in.add("empty", "")
		return trial{input: "the pins", command: words("kindsmith kinds"), library: words("kinds")}
	}},
}

const (
	kubeconform = "kubeconform -strict -schema-location ../schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"
	separator   = "---\n"
	application = "apiVersion: launcher.gokure.dev/v1alpha1\nkind: Application\nmetadata: {name: NAME, namespace: NAME}\nspec:\n  components:\n"
)

func words(line string) []string { return strings.Fields(line) }

func (in *input) objects() []string { return strings.Split(in.template("service.yaml"), separator) }

func validate(input, path string) trial {
	return trial{input: input, command: words("kindsmith validate --fail-unchecked " + path), library: words("validate " + path), peerName: "kubeconform", peer: words(kubeconform + " " + path)}
}

func validateFiles(in *input) trial {
	for i, object := range in.objects() {
		in.addEach(fmt.Sprintf("apps/NAME/%d.yaml", i), object)
	}
	return validate(in.count(len(in.objects()), "files"), "apps")
}

func validateStream(in *input) trial {
	in.addEach("all.yaml", separator+in.template("service.yaml"))
	return validate(in.count(len(in.objects()), "objects"), "all.yaml")
}

// decode takes a kind's object of the service. A PrometheusRule gets a rule for each name.
func decode(kind string) func(*input) trial {
	return func(in *input) trial {
		t := trial{input: kind, library: words("decode " + kind), peerName: "apimachinery", peer: words("call strict " + kind)}
		for _, object := range in.objects() {
			if !strings.Contains(object, "\nkind: "+kind+"\n") {
				continue
			}
			head, rule, hasRules := strings.Cut(object, "        - alert:")
			if in.add(kind, head); hasRules {
				in.addEach(kind, "        - alert:"+rule)
				t.input += ", " + in.count(1, "rules")
			}
		}
		return t
	}
}

func audit(in *input) trial {
	in.addEach("clusters/one/NAME.yaml", in.template("kustomization.yaml"))
	in.addEach("apps/NAME/all.yaml", in.template("service.yaml"))
	in.addEach("apps/NAME/kustomization.yaml", "resources: [all.yaml]\n")
	return trial{
		input: in.count(1, "Kustomizations"), command: words("kindsmith audit ."), library: words("audit ."),
		peerName: "kustomize and kubeconform", peer: []string{"sh", "-ec", `for dir in apps/*; do kustomize build "$dir" | ` + kubeconform + "; done"},
	}
}

func build(in *input) trial {
	in.add("app.yaml", named(application, "ledger"))
	in.addEach("app.yaml", in.template("component.yaml"))
	return trial{
		input: in.count(1, "components"), before: []string{"sh", "-c", "kindsmith build app.yaml >built.yaml"},
		command: words("kindsmith build app.yaml"), library: words("build app.yaml"), peerName: "validate on the output", peer: words("kindsmith validate built.yaml"),
	}
}

func layout(in *input) trial {
	in.addEach("NAME.yaml", application+in.template("component.yaml"))
	in.add("cluster.yaml", "apiVersion: kindsmith/v1alpha1\nkind: Cluster\nmetadata: {name: one}\nspec:\n  root:\n    children:\n")
	in.addEach("cluster.yaml", "      - {name: NAME, bundle: {name: NAME, applications: [{build: NAME.yaml}]}}\n")
	peer := words("kindsmith build")
	for _, name := range in.names {
		peer = append(peer, name+".yaml")
	}
	return trial{
		input: in.count(1, "applications"), command: words("kindsmith layout cluster.yaml --out " + output), library: words("layout cluster.yaml"),
		peerName: "build on the files", peer: peer,
	}
}

func generate(in *input) trial {
	in.add("go.mod", in.read("go.mod"))
	in.add("go.sum", in.read("go.sum"))
	in.add("kindgen.yaml", "output: "+output+"\nsources: [{name: ledger, packages: [github.com/kindsmith/kindsmith/api/v1]}]\n")
	in.add("api/v1/types.go", "// +groupName=ledger.example.com\npackage v1\n\nimport (\n\tcorev1 \"k8s.io/api/core/v1\"\n\tmetav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n)\n")
	in.addEach("api/v1/types.go", in.template("kind.go.txt"))
	return trial{
		input: in.count(1, "kinds"), command: words("kindgen"), library: words("generate kindgen.yaml"),
		peerName: "controller-gen crd", peer: words("controller-gen crd paths=./api/... output:dir=" + output),
	}
}

func lookUp(command, argument string) func(*input) trial {
	return func(in *input) trial {
		in.addEach("crds.yaml", separator+in.template("crd.yaml"))
		return trial{input: in.count(1, "CRDs given"), command: []string{"kindsmith", command, "--crds=crds.yaml", argument}, library: []string{command, "crds.yaml"}}
	}
}
