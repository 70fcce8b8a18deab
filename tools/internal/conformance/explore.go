package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/sample"
)

// clusterRefusals are the refusals that depend on a cluster's state or
// settings, by a part of the server's message, with what they depend on.
var clusterRefusals = map[string]string{
	"already exists":                     "the objects that it stores",
	"failed to allocate":                 "its Service ranges",
	"provided port is":                   "its node port range",
	"admin access to devices":            "the namespace's labels",
	"spec of '":                          "its mandatory flow control objects",
	"must equal the fixed value":         "its mandatory flow control objects",
	"resourceVersion should not be set":  "the client: kubectl create clears it",
	"when serviceAccountName is not set": "its ServiceAccount admission, which sets one",
	"attempting to grant RBAC":           "who asks",
	"must have cluster-admin privileges": "who asks",
}

// notAuthored names the kinds and fields that only Kubernetes' own programs
// write. They are checked by their tags alone, so they are left out here.
var notAuthored = map[string]string{
	"PodCertificateRequest": "the kubelet",
	"ResourceSlice":         "a device driver",
	"k8s.io/api/core/v1.NodeStatus.declaredFeatures": "the kubelet",
	"k8s.io/api/core/v1.NodeSystemInfo.swap":         "the kubelet",
}

// tally counts documents by the server's verdict, and the kinds of disagreement.
type tally struct{ valid, invalid, wronglyRefused, missed int }

func (t tally) String() string {
	return fmt.Sprintf("%d valid, %d invalid; %d wrongly refused, %d missed", t.valid, t.invalid, t.wronglyRefused, t.missed)
}

// explorer edits the valid documents of one kind. Our own check guides it,
// since the server is slow: it sends only an edit of a new sort that leaves at most one error.
type explorer struct {
	tally
	kind   kinds.Descriptor
	maker  *sample.Maker
	create creator
	// pool holds the valid documents that each had a field which none before it had.
	pool []sample.Object
	seen map[string]bool
}

func newExplorer(kind kinds.Descriptor, maker *sample.Maker, create creator) *explorer {
	return &explorer{kind: kind, maker: maker, create: create, seen: map[string]bool{}}
}

var digits = regexp.MustCompile(`\d+`)

// isNew reports whether a text, but for its numbers, is met for the first time.
func (e *explorer) isNew(text string) bool {
	text = digits.ReplaceAllString(text, "0")
	defer func() { e.seen[text] = true }()
	return !e.seen[text]
}

func (e *explorer) explore(starts []sample.Object, tries int) error {
	k := e.kind.Describe()
	for i, object := range starts {
		e.maker.Learn(object)
		if object["apiVersion"] == k.APIVersion() && object["kind"] == k.Kind {
			if _, err := e.try(e.maker.WithoutSkipped(object), strings.Repeat("_", i)+"manifest"); err != nil {
				return err
			}
		}
	}
	const longestRun = 4
	random := rand.New(rand.NewPCG(*seed, 0))
	for range tries / longestRun {
		object, place := e.maker.Minimal(), ""
		if len(e.pool) > 0 {
			object = e.pool[random.IntN(len(e.pool))]
		}
		// What one edit breaks, the next few beside it may mend.
		for range longestRun {
			var what string
			object, what = e.maker.EditNear(object, place)
			place, _, _ = strings.Cut(what, " ")
			if faults, err := e.try(object, what); err != nil {
				return err
			} else if faults > 2 {
				break
			}
		}
	}
	return nil
}

// try returns how many errors we find in a document.
func (e *explorer) try(object sample.Object, what string) (faults int, _ error) {
	// Some rules depend on the request's namespace, which the document must then state.
	if metadata, ok := object["metadata"].(sample.Object); ok && (metadata["namespace"] == nil || metadata["namespace"] == "") {
		metadata["namespace"] = metav1.NamespaceDefault
	}
	root, err := document.FromValue(object)
	if err != nil {
		return 0, err
	}
	ours, _ := errors.AsType[kinds.Findings](e.kind.CheckNode(&root).Findings.Err())
	sort := what
	if len(ours) > 0 {
		sort = ours[0].Error()
	}
	if len(ours) > 1 && !strings.HasSuffix(what, "manifest") || !e.isNew(sort) {
		return len(ours), nil
	}
	namespace := root.GetString("metadata", "namespace")
	if len(content.IsDNS1123Label(namespace)) > 0 {
		namespace = metav1.NamespaceDefault
	}
	refusal, err := e.create(namespace, root.AppendJSON(nil))
	if err != nil {
		return 0, err
	}
	e.judge(&root, ours, refusal)
	if refusal == "" && len(ours) == 0 && (strings.HasSuffix(what, "added") || strings.HasSuffix(what, "manifest") || len(e.pool) == 0) {
		e.pool = append(e.pool, object)
	}
	return len(ours), nil
}

// gist finds the end of the first field's path in a refusal, and the first word about it.
var gist = regexp.MustCompile(`(\.\w+|\]): \S+`)

func (e *explorer) judge(root *document.Node, ours kinds.Findings, refusal string) {
	for part := range clusterRefusals {
		if strings.Contains(refusal, part) {
			return
		}
	}
	if refusal == "" {
		e.valid++
	} else {
		e.invalid++
	}
	if (refusal == "") == (len(ours) == 0) {
		return
	}
	count, label, why := &e.missed, "missed", refusal
	if refusal == "" {
		count, label, why = &e.wronglyRefused, "wrongly refused", ours.Error()
	}
	if *count++; e.isNew(label + gist.FindString(why)) {
		fmt.Printf("  %s %s: %.700s\n", e.kind.Describe().Kind, label, kinds.Printable(why))
		if *verbose {
			fmt.Printf("    %s\n", root.JSON())
		}
	}
}
