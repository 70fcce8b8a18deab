package native

var clusterFacts = facts{
	"core.ConfigMap.binaryData":     {keys("config-key")},
	"core.ConfigMap.data":           {keys("config-key")},
	"core.Secret.data":              {keys("config-key")},
	"core.Secret.stringData":        {keys("config-key")},
	"core.LimitRangeItem.type":      {labelKey},
	"core.LimitRangeSpec.limits":    {uniqueBy("type")},
	"core.NamespaceSpec.finalizers": {labelKey},
	"core.NodeSpec.podCIDRs":        {format("cidr"), maxItems(2)},
	"core.Taint.key":                {labelKey},
	"core.Taint.value":              {labelValue},

	"coordination.LeaseSpec.leaseDurationSeconds": {atLeast(1)},
	"coordination.LeaseSpec.leaseTransitions":     {notNegative},

	"events.Event.action":              {required, maxLength(128)},
	"events.Event.note":                {maxLength(1024)},
	"events.Event.reason":              {required, maxLength(128)},
	"events.Event.reportingController": {required, labelKey},
	"events.Event.reportingInstance":   {required, maxLength(128)},
	"events.Event.type":                {required, oneOf("Normal", "Warning")},
	"events.EventSeries.count":         {required, atLeast(2)},

	"meta.GroupResource.group":    {longName},
	"meta.GroupResource.resource": {pattern(`^[a-z]([-a-z0-9]*[a-z0-9])?$`), maxLength(63)},

	"node.Scheduling.nodeSelector": {labels},
}
