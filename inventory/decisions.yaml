# Which kinds an application may hold as components: docs/bumps.md describes the three choices.

# k8s
ConfigMap: {component: configmap}
Endpoints: {notAuthorable: deprecated upstream in favour of EndpointSlice}
Event: {notAuthorable: controllers record it}
LimitRange: {component: limitrange}
Namespace: {component: namespace}
Node: {notAuthorable: the kubelet registers it}
PersistentVolume: {component: persistentvolume}
PersistentVolumeClaim: {component: persistentvolumeclaim}
Pod: {component: pod}
PodTemplate: {component: podtemplate}
ReplicationController: {component: replicationcontroller}
ResourceQuota: {component: resourcequota}
Secret: {component: secret}
Service: {component: service}
ServiceAccount: {component: serviceaccount}
MutatingAdmissionPolicy.admissionregistration.k8s.io: {held: "it rules the whole cluster, and belongs to no application"}
MutatingAdmissionPolicyBinding.admissionregistration.k8s.io: {held: "it rules the whole cluster, and belongs to no application"}
MutatingWebhookConfiguration.admissionregistration.k8s.io: {component: mutatingwebhookconfiguration}
ValidatingAdmissionPolicy.admissionregistration.k8s.io: {held: "it rules the whole cluster, and belongs to no application"}
ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io: {held: "it rules the whole cluster, and belongs to no application"}
ValidatingWebhookConfiguration.admissionregistration.k8s.io: {component: validatingwebhookconfiguration}
CustomResourceDefinition.apiextensions.k8s.io: {component: customresourcedefinition}
APIService.apiregistration.k8s.io: {component: apiservice}
ControllerRevision.apps: {notAuthorable: workload controllers write it}
DaemonSet.apps: {component: k8s-daemonset}
Deployment.apps: {component: deployment}
ReplicaSet.apps: {component: replicaset}
StatefulSet.apps: {component: k8s-statefulset}
HorizontalPodAutoscaler.autoscaling: {component: horizontalpodautoscaler}
CronJob.batch: {component: k8s-cronjob}
Job.batch: {component: job}
CertificateSigningRequest.certificates.k8s.io: {notAuthorable: "it is one request, which the cluster deletes once answered"}
ClusterTrustBundle.certificates.k8s.io: {component: clustertrustbundle}
PodCertificateRequest.certificates.k8s.io: {notAuthorable: the kubelet writes it}
Lease.coordination.k8s.io: {notAuthorable: its holder writes it}
LeaseCandidate.coordination.k8s.io: {notAuthorable: a candidate for leadership writes it}
EndpointSlice.discovery.k8s.io: {component: endpointslice}
Event.events.k8s.io: {notAuthorable: controllers record it}
FlowSchema.flowcontrol.apiserver.k8s.io: {component: flowschema}
PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io: {component: prioritylevelconfiguration}
StorageVersion.internal.apiserver.k8s.io: {notAuthorable: API servers write it}
Eviction.lifecycle.k8s.io: {notAuthorable: a controller writes it}
EvictionRequest.lifecycle.k8s.io: {notAuthorable: it names one running pod by its UID}
IPAddress.networking.k8s.io: {notAuthorable: the API server allocates it}
Ingress.networking.k8s.io: {component: ingress}
IngressClass.networking.k8s.io: {component: ingressclass}
NetworkPolicy.networking.k8s.io: {component: networkpolicy}
ServiceCIDR.networking.k8s.io: {component: servicecidr}
RuntimeClass.node.k8s.io: {component: runtimeclass}
PodDisruptionBudget.policy: {component: poddisruptionbudget}
ClusterRole.rbac.authorization.k8s.io: {component: clusterrole}
ClusterRoleBinding.rbac.authorization.k8s.io: {component: clusterrolebinding}
Role.rbac.authorization.k8s.io: {component: role}
RoleBinding.rbac.authorization.k8s.io: {component: rolebinding}
DeviceClass.resource.k8s.io: {component: deviceclass}
DeviceTaintRule.resource.k8s.io: {component: devicetaintrule}
ResourceClaim.resource.k8s.io: {component: resourceclaim}
ResourceClaimTemplate.resource.k8s.io: {component: resourceclaimtemplate}
ResourcePoolStatusRequest.resource.k8s.io: {notAuthorable: "it is one query, which the cluster deletes once answered"}
ResourceSlice.resource.k8s.io: {notAuthorable: a device driver publishes it}
CompositePodGroup.scheduling.k8s.io: {component: compositepodgroup}
PodGroup.scheduling.k8s.io: {component: podgroup}
PriorityClass.scheduling.k8s.io: {component: priorityclass}
Workload.scheduling.k8s.io: {component: workload}
CSIDriver.storage.k8s.io: {component: csidriver}
CSINode.storage.k8s.io: {notAuthorable: the kubelet writes it}
CSIStorageCapacity.storage.k8s.io: {notAuthorable: a storage driver publishes it}
StorageClass.storage.k8s.io: {component: storageclass}
VolumeAttachment.storage.k8s.io: {notAuthorable: the attach controller writes it}
VolumeAttributesClass.storage.k8s.io: {component: volumeattributesclass}
StorageVersionMigration.storagemigration.k8s.io: {component: storageversionmigration}

# flux
HelmRelease.helm.toolkit.fluxcd.io: {component: helmrelease}
ImagePolicy.image.toolkit.fluxcd.io: {component: imagepolicy}
ImageRepository.image.toolkit.fluxcd.io: {component: imagerepository}
ImageUpdateAutomation.image.toolkit.fluxcd.io: {component: imageupdateautomation}
Kustomization.kustomize.toolkit.fluxcd.io: {component: fluxcd-kustomization}
Alert.notification.toolkit.fluxcd.io: {component: fluxcd-alert}
Provider.notification.toolkit.fluxcd.io: {component: fluxcd-provider}
Receiver.notification.toolkit.fluxcd.io: {component: fluxcd-receiver}
ArtifactGenerator.source.extensions.fluxcd.io: {component: artifactgenerator}
Bucket.source.toolkit.fluxcd.io: {component: bucket}
ExternalArtifact.source.toolkit.fluxcd.io: {notAuthorable: the controller that produces the artifact writes it}
GitRepository.source.toolkit.fluxcd.io: {component: gitrepository}
HelmChart.source.toolkit.fluxcd.io: {component: helmchart}
HelmRepository.source.toolkit.fluxcd.io: {component: helmrepository}
OCIRepository.source.toolkit.fluxcd.io: {component: ocirepository}

# fluxoperator
FluxInstance.fluxcd.controlplane.io: {held: "it installs Flux itself, and belongs to no application"}
FluxReport.fluxcd.controlplane.io: {notAuthorable: the Flux Operator writes it}
ResourceSet.fluxcd.controlplane.io: {held: "the cluster renders its templates, so no policy sees the objects"}
ResourceSetInputProvider.fluxcd.controlplane.io: {component: resourcesetinputprovider}

# certmanager
Challenge.acme.cert-manager.io: {notAuthorable: cert-manager writes it for an Order}
Order.acme.cert-manager.io: {notAuthorable: cert-manager writes it for a CertificateRequest}
Certificate.cert-manager.io: {component: certificate}
CertificateRequest.cert-manager.io: {notAuthorable: cert-manager writes it for a Certificate}
ClusterIssuer.cert-manager.io: {component: clusterissuer}
Issuer.cert-manager.io: {component: issuer}

# cilium
CiliumBGPAdvertisement.cilium.io: {component: cilium-bgpadvertisement}
CiliumBGPClusterConfig.cilium.io: {component: cilium-bgpclusterconfig}
CiliumBGPNodeConfig.cilium.io: {notAuthorable: the Cilium operator writes it}
CiliumBGPNodeConfigOverride.cilium.io: {component: cilium-bgpnodeconfigoverride}
CiliumBGPPeerConfig.cilium.io: {component: cilium-bgppeerconfig}
CiliumCIDRGroup.cilium.io: {component: cilium-cidrgroup}
CiliumClusterwideEnvoyConfig.cilium.io: {held: no policy can read its raw Envoy configuration}
CiliumClusterwideNetworkPolicy.cilium.io: {component: cilium-clusterwidenetworkpolicy}
CiliumDatapathPlugin.cilium.io: {component: cilium-datapathplugin}
CiliumEgressGatewayPolicy.cilium.io: {component: cilium-egressgatewaypolicy}
CiliumEndpoint.cilium.io: {notAuthorable: the Cilium agent writes it}
CiliumEndpointSlice.cilium.io: {notAuthorable: the Cilium operator writes it}
CiliumEnvoyConfig.cilium.io: {held: no policy can read its raw Envoy configuration}
CiliumGatewayClassConfig.cilium.io: {component: cilium-gatewayclassconfig}
CiliumIdentity.cilium.io: {notAuthorable: Cilium allocates it}
CiliumL2AnnouncementPolicy.cilium.io: {component: cilium-l2announcementpolicy}
CiliumLoadBalancerIPPool.cilium.io: {component: cilium-loadbalancerippool}
CiliumLocalRedirectPolicy.cilium.io: {component: cilium-localredirectpolicy}
CiliumNetworkPolicy.cilium.io: {component: cilium-networkpolicy}
CiliumNode.cilium.io: {notAuthorable: the Cilium agent writes it}
CiliumNodeConfig.cilium.io: {component: cilium-nodeconfig}
CiliumPodIPPool.cilium.io: {component: cilium-podippool}

# cnpg
Backup.postgresql.cnpg.io: {component: cnpg-backup}
Cluster.postgresql.cnpg.io: {component: cnpg-cluster}
ClusterImageCatalog.postgresql.cnpg.io: {component: cnpg-clusterimagecatalog}
Database.postgresql.cnpg.io: {component: cnpg-database}
DatabaseRole.postgresql.cnpg.io: {component: cnpg-databaserole}
FailoverQuorum.postgresql.cnpg.io: {notAuthorable: the instance manager writes it}
ImageCatalog.postgresql.cnpg.io: {component: cnpg-imagecatalog}
Pooler.postgresql.cnpg.io: {component: cnpg-pooler}
Publication.postgresql.cnpg.io: {component: cnpg-publication}
ScheduledBackup.postgresql.cnpg.io: {component: cnpg-scheduledbackup}
Subscription.postgresql.cnpg.io: {component: cnpg-subscription}

# barman
ObjectStore.barmancloud.cnpg.io: {component: cnpg-objectstore}

# externalsecrets
ClusterExternalSecret.external-secrets.io: {component: clusterexternalsecret}
ClusterPushSecret.external-secrets.io: {component: clusterpushsecret}
ClusterSecretStore.external-secrets.io: {component: clustersecretstore}
ExternalSecret.external-secrets.io: {component: externalsecret}
PushSecret.external-secrets.io: {component: pushsecret}
SecretStore.external-secrets.io: {component: secretstore}
ACRAccessToken.generators.external-secrets.io: {component: acraccesstoken}
BeyondtrustWorkloadCredentialsDynamicSecret.generators.external-secrets.io: {component: beyondtrustworkloadcredentialsdynamicsecret}
CloudsmithAccessToken.generators.external-secrets.io: {component: cloudsmithaccesstoken}
ClusterGenerator.generators.external-secrets.io: {component: clustergenerator}
ECRAuthorizationToken.generators.external-secrets.io: {component: ecrauthorizationtoken}
Fake.generators.external-secrets.io: {component: fake}
GCRAccessToken.generators.external-secrets.io: {component: gcraccesstoken}
GeneratorState.generators.external-secrets.io: {notAuthorable: the operator writes it}
GithubAccessToken.generators.external-secrets.io: {component: githubaccesstoken}
GitlabDeployToken.generators.external-secrets.io: {component: gitlabdeploytoken}
Grafana.generators.external-secrets.io: {component: grafana}
MFA.generators.external-secrets.io: {component: mfa}
Password.generators.external-secrets.io: {component: password}
QuayAccessToken.generators.external-secrets.io: {component: quayaccesstoken}
SSHKey.generators.external-secrets.io: {component: sshkey}
STSSessionToken.generators.external-secrets.io: {component: stssessiontoken}
UUID.generators.external-secrets.io: {component: uuid}
VaultDynamicSecret.generators.external-secrets.io: {component: vaultdynamicsecret}
Webhook.generators.external-secrets.io: {component: webhook}

# gateway
BackendTLSPolicy.gateway.networking.k8s.io: {component: backendtlspolicy}
GRPCRoute.gateway.networking.k8s.io: {component: grpcroute}
Gateway.gateway.networking.k8s.io: {component: gateway}
GatewayClass.gateway.networking.k8s.io: {component: gatewayclass}
HTTPRoute.gateway.networking.k8s.io: {component: httproute}
ListenerSet.gateway.networking.k8s.io: {component: listenerset}
ReferenceGrant.gateway.networking.k8s.io: {component: referencegrant}
TCPRoute.gateway.networking.k8s.io: {component: tcproute}
TLSRoute.gateway.networking.k8s.io: {component: tlsroute}
UDPRoute.gateway.networking.k8s.io: {component: udproute}

# metallb
BFDProfile.metallb.io: {component: metallb-bfdprofile}
BGPAdvertisement.metallb.io: {component: metallb-bgpadvertisement}
BGPPeer.metallb.io: {component: metallb-bgppeer}
Community.metallb.io: {component: metallb-community}
ConfigurationState.metallb.io: {notAuthorable: MetalLB writes it}
IPAddressPool.metallb.io: {component: metallb-ipaddresspool}
L2Advertisement.metallb.io: {component: metallb-l2advertisement}
ServiceBGPStatus.metallb.io: {notAuthorable: the speaker writes it}
ServiceL2Status.metallb.io: {notAuthorable: the speaker writes it}

# prometheus
Alertmanager.monitoring.coreos.com: {component: alertmanager}
AlertmanagerConfig.monitoring.coreos.com: {component: alertmanagerconfig}
PodMonitor.monitoring.coreos.com: {component: podmonitor}
Probe.monitoring.coreos.com: {component: prometheus-probe}
Prometheus.monitoring.coreos.com: {component: prometheus}
PrometheusAgent.monitoring.coreos.com: {component: prometheusagent}
PrometheusRule.monitoring.coreos.com: {component: prometheusrule}
ScrapeConfig.monitoring.coreos.com: {component: scrapeconfig}
ServiceMonitor.monitoring.coreos.com: {component: servicemonitor}
ThanosRuler.monitoring.coreos.com: {component: thanosruler}

# volsync
ReplicationDestination.volsync.backube: {component: replicationdestination}
ReplicationSource.volsync.backube: {component: replicationsource}
