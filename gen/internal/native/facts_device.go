package native

var deviceFacts = facts{
	"resource.CELDeviceSelector.expression":       {maxLength(10 << 10)},
	"resource.DeviceRequest.count":                {atLeast(1)},
	"resource.DeviceRequest.deviceClassName":      {longName},
	"resource.DeviceRequest.name":                 {shortName},
	"resource.DeviceSelector.cel":                 {required},
	"resource.DeviceConfiguration.opaque":         {required},
	"resource.DeviceSubRequest.count":             {atLeast(1)},
	"resource.DeviceSubRequest.name":              {shortName},
	"resource.DeviceToleration.value":             {labelValue},
	"resource.ExactDeviceRequest.count":           {atLeast(1)},
	"resource.ExactDeviceRequest.deviceClassName": {longName},

	"resource.DeviceTaint.key":            {labelKey},
	"resource.DeviceTaint.value":          {labelValue},
	"resource.DeviceTaintSelector.device": {shortName},
	"resource.DeviceTaintSelector.driver": {csiDriver},
	"resource.DeviceTaintSelector.pool":   {format("k8s-resource-pool-name")},
}
