package builtin

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // so that a time zone's verdict does not depend on the machine

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
)

func batchRules() []rule {
	return []rule{on(job), on(jobSpec), on(cronJob), on(failureRule), on(exitCodes)}
}

func isIndexed(spec *batchv1.JobSpec) bool {
	return ptr.Deref(spec.CompletionMode, "") == batchv1.IndexedCompletion
}

func job(r *report, j *batchv1.Job) {
	spec := &j.Spec
	if last := ptr.Deref(spec.Completions, 1) - 1; isIndexed(spec) && last >= 0 && r.name() != "" && len(validation.IsDNS1123Label(fmt.Sprint(r.name(), "-", last))) > 0 {
		r.invalid("metadata.name", "with the last index it must make a host name: a DNS label of at most 63 characters")
	}
	if isTrue(spec.ManualSelector) {
		if spec.Selector == nil {
			r.required("spec.selector", "is required when manualSelector is true")
		} else if !matches(spec.Selector, spec.Template.Labels) {
			r.invalid("spec.template.metadata.labels", "must match the selector")
		}
		return
	}
	if len(j.Name) > validation.DNS1123LabelMaxLength {
		r.invalid("metadata.name", "must have at most 63 characters, since it becomes a label of the pods")
	}
	// The server adds these labels, and a selector of the new object's UID.
	const newUID = "a UID that is yet to be made"
	generated := map[string]string{"job-name": j.Name, batchv1.JobNameLabel: j.Name, "controller-uid": newUID, batchv1.ControllerUidLabel: newUID}
	for key, want := range generated {
		if have, ok := spec.Template.Labels[key]; ok && have != want {
			r.invalid(entry("spec.template.metadata.labels", key), "the server sets this label itself, unless manualSelector is true")
		}
	}
	podLabels := maps.Clone(generated)
	maps.Copy(podLabels, spec.Template.Labels)
	if !matches(spec.Selector, generated) || !matches(spec.Selector, podLabels) {
		r.invalid("spec.selector", "the server makes the selector itself, unless manualSelector is true")
	}
}

func jobSpec(r *report, spec *batchv1.JobSpec) {
	pod := &spec.Template.Spec
	volumeUses(r, "template.spec.", pod, nil)
	const restartPolicy = "template.spec.restartPolicy"
	switch {
	case pod.RestartPolicy == "":
		r.required(restartPolicy, "a job needs OnFailure or Never, and the default is Always")
	case spec.PodFailurePolicy != nil && pod.RestartPolicy != corev1.RestartPolicyNever:
		r.invalid(restartPolicy, "must be Never when there is a podFailurePolicy")
	default:
		r.oneOf(restartPolicy, string(pod.RestartPolicy), "OnFailure", "Never")
	}
	if spec.BackoffLimitPerIndex == nil {
		r.forbid("without backoffLimitPerIndex", "maxFailedIndexes")
	}
	if isIndexed(spec) {
		indexedJob(r, spec)
	} else {
		r.forbid("unless completionMode is Indexed", "backoffLimitPerIndex", "maxFailedIndexes", "successPolicy")
	}
	if spec.PodFailurePolicy == nil {
		return
	}
	if ptr.Deref(spec.PodReplacementPolicy, batchv1.Failed) != batchv1.Failed {
		r.invalid("podReplacementPolicy", "must be Failed when there is a podFailurePolicy")
	}
	for i, rule := range spec.PodFailurePolicy.Rules {
		if rule.Action == batchv1.PodFailurePolicyActionFailIndex && spec.BackoffLimitPerIndex == nil {
			r.invalid(item("podFailurePolicy.rules", i, "action"), "FailIndex needs backoffLimitPerIndex")
		}
		if codes := rule.OnExitCodes; codes != nil && codes.ContainerName != nil && !hasContainer(pod, *codes.ContainerName) {
			r.invalid(item("podFailurePolicy.rules", i, "onExitCodes.containerName"), "the pod has no container named %q", *codes.ContainerName)
		}
	}
}

func indexedJob(r *report, spec *batchv1.JobSpec) {
	const most, mostWhenHuge = 100_000, 10_000
	if spec.Completions == nil && (spec.Parallelism != nil || slices.ContainsFunc(r.path, func(s step) bool { return s.key == "jobTemplate" })) {
		r.required("completions", "is required when completionMode is Indexed")
	}
	completions, parallelism, failed := ptr.Deref(spec.Completions, 1), ptr.Deref(spec.Parallelism, 1), ptr.Deref(spec.MaxFailedIndexes, 0)
	if parallelism > most {
		r.invalid("parallelism", "must be at most %d when completionMode is Indexed", most)
	}
	if failed > min(completions, most) {
		r.invalid("maxFailedIndexes", "must not be more than completions, or than %d", most)
	}
	if completions > most && spec.BackoffLimitPerIndex != nil && (spec.MaxFailedIndexes == nil || max(parallelism, failed) > mostWhenHuge) {
		r.invalid("maxFailedIndexes", "with over %d completions it is required, and it and parallelism must be at most %d", most, mostWhenHuge)
	}
	for i, rule := range ptr.Deref(spec.SuccessPolicy, batchv1.SuccessPolicy{}).Rules {
		at, allowed := item("successPolicy.rules", i), completions
		if rule.SucceededCount == nil && rule.SucceededIndexes == nil {
			r.required(at, "needs one of succeededCount, succeededIndexes")
		}
		if rule.SucceededIndexes != nil {
			var ok bool
			if allowed, ok = countIndexes(*rule.SucceededIndexes, completions); !ok {
				r.invalid(at+".succeededIndexes", "must be rising indexes and ranges below completions, such as 1,3-5")
				continue
			}
		}
		if ptr.Deref(rule.SucceededCount, 0) > allowed {
			r.invalid(at+".succeededCount", "must not be more than the %d indexes that can count", allowed)
		}
	}
}

func countIndexes(text string, completions int32) (count int32, ok bool) {
	last := -1
	for part := range strings.SplitSeq(text, ",") {
		fromText, toText, isRange := strings.Cut(part, "-")
		from, err := strconv.Atoi(fromText)
		to := from
		if isRange && err == nil {
			to, err = strconv.Atoi(toText)
		}
		if err != nil || from <= last || isRange && to <= from || to >= int(completions) {
			return 0, text == ""
		}
		last, count = to, count+int32(to-from+1)
	}
	return count, true
}

func failureRule(r *report, _ *batchv1.PodFailurePolicyRule) {
	r.exactlyOne("onExitCodes", "onPodConditions")
}

func exitCodes(r *report, codes *batchv1.PodFailurePolicyOnExitCodesRequirement) {
	if !slices.IsSorted(codes.Values) {
		r.invalid("values", "must be in rising order")
	}
	if codes.Operator == batchv1.PodFailurePolicyOnExitCodesOpIn && slices.Contains(codes.Values, 0) {
		r.invalid("values", "must not have 0 when the operator is In")
	}
}

func cronJob(r *report, c *batchv1.CronJob) {
	const longestName = 52
	if len(r.name()) > longestName {
		r.invalid("metadata.name", "must have at most %d characters, to leave room for its jobs' suffix", longestName)
	}
	r.forbid("in a CronJob, whose jobs get their own", "spec.jobTemplate.spec.selector")
	if isTrue(c.Spec.JobTemplate.Spec.ManualSelector) {
		r.forbidden("spec.jobTemplate.spec.manualSelector", "must not be true in a CronJob")
	}
	if strings.Contains(c.Spec.Schedule, "TZ") {
		r.invalid("spec.schedule", "must not name a time zone; use spec.timeZone")
	} else if _, err := cron.ParseStandard(c.Spec.Schedule); err != nil {
		r.invalid("spec.schedule", "%q is not a cron schedule: %v", c.Spec.Schedule, err)
	}
	if zone := c.Spec.TimeZone; zone != nil {
		if _, err := time.LoadLocation(*zone); err != nil || *zone == "" || strings.EqualFold(*zone, "Local") || slices.Contains(strings.Split(*zone, "/"), "") {
			r.invalid("spec.timeZone", "%q is not a time zone, such as Europe/Paris", *zone)
		}
	}
}
