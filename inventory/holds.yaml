# Whether the environment policy holds each field that the generator finds for it: docs/policy.md describes the roles.

# annotations
acme.ACMEChallengeSolverHTTP01IngressObjectMeta.annotations: held
acme.ACMEChallengeSolverHTTP01IngressPodObjectMeta.annotations: held
certificates.PodCertificateRequestSpec.unverifiedUserAnnotations: they go to a certificate's signer, and reach no object
certmanager.CertificateSecretTemplate.annotations: held
cloudnative-pg.EmbeddedObjectMetadata.annotations: held
cloudnative-pg.Metadata.annotations: held
cloudnative-pg.VolumeSnapshotConfiguration.annotations: held
core.PodCertificateProjection.userAnnotations: they go to a certificate's signer, and reach no object
externalsecrets.ExternalSecretMetadata.annotations: held
externalsecrets.ExternalSecretTemplateMetadata.annotations: held
externalsecrets.PushSecretMetadata.annotations: held
flux-operator.CommonMetadata.annotations: held
gateway-api.GatewayInfrastructure.annotations: held
helm-controller.CommonMetadata.annotations: held
helm-controller.HelmChartTemplateObjectMeta.annotations: held
kustomize-controller.CommonMetadata.annotations: held
monitoring.EmbeddedObjectMetadata.annotations: held
monitoring.Rule.annotations: they are Prometheus labels and annotations, and reach no object
source-watcher.CommonMetadata.annotations: held
volsync.ReplicationDestinationRsyncSpec.serviceAnnotations: held
volsync.ReplicationDestinationRsyncTLSSpec.serviceAnnotations: held

# capabilities
core.SecurityContext.capabilities: held

# claim
cloudnative-pg.StorageConfiguration.pvcTemplate: held
core.PersistentVolumeClaim.spec: held
core.PersistentVolumeClaimTemplate.spec: held
monitoring.EmbeddedPersistentVolumeClaim.spec: held

# container
core.PodSpec.containers: held
core.PodSpec.ephemeralContainers: held
core.PodSpec.initContainers: held
monitoring.AlertmanagerSpec.containers: held
monitoring.AlertmanagerSpec.initContainers: held
monitoring.PrometheusAgentSpec.containers: held
monitoring.PrometheusAgentSpec.initContainers: held
monitoring.PrometheusSpec.containers: held
monitoring.PrometheusSpec.initContainers: held
monitoring.ThanosRulerSpec.containers: held
monitoring.ThanosRulerSpec.initContainers: held

# credential
acme.ChallengeSpec.token: the ACME server publishes it
certmanager.JKSKeystore.password: held
certmanager.PKCS12Keystore.password: held
cloudnative-pg.CertificatesConfiguration.clientCASecret: it names a Secret
cloudnative-pg.CertificatesConfiguration.replicationTLSSecret: it names a Secret
cloudnative-pg.CertificatesConfiguration.serverCASecret: it names a Secret
cloudnative-pg.CertificatesConfiguration.serverTLSSecret: it names a Secret
cloudnative-pg.ReplicaClusterConfiguration.promotionToken: it marks a position in the log, and grants nothing
externalsecrets.BarbicanAuth.username.value: it is an identifier
externalsecrets.BeyondtrustAuth.apiKey.value: held
externalsecrets.BeyondtrustAuth.certificate.value: held
externalsecrets.BeyondtrustAuth.certificateKey.value: held
externalsecrets.BeyondtrustAuth.clientId.value: it is an identifier
externalsecrets.BeyondtrustAuth.clientSecret.value: held
externalsecrets.DelineaProvider.clientId.value: it is an identifier
externalsecrets.DelineaProvider.clientSecret.value: held
externalsecrets.ExternalSecretData.secretKey: it names a key of a Secret
externalsecrets.FakeProvider.data.value: held
externalsecrets.PushSecretMatch.secretKey: it names a key of a Secret
externalsecrets.ScalewayProvider.accessKey.value: it is an identifier
externalsecrets.ScalewayProvider.secretKey.value: held
externalsecrets.SecretServerProvider.password.value: held
externalsecrets.SecretServerProvider.username.value: it is an identifier
flux-operator.Distribution.artifactPullSecret: it names a Secret
flux-operator.Distribution.imagePullSecret: it names a Secret
flux-operator.Sync.pullSecret: it names a Secret
metallb.BGPPeerSpec.password: held
monitoring.APIServerConfig.bearerToken: held
monitoring.AlertmanagerSpec.configSecret: it names a Secret
monitoring.RemoteReadSpec.bearerToken: held
monitoring.RemoteWriteSpec.bearerToken: held
monitoring.ScalewaySDConfig.accessKey: it is an identifier
policy.TLSContext.privateKey: it names a key of a Secret
volsync.ReplicationDestinationRsyncTLSSpec.keySecret: it names a Secret
volsync.ReplicationSourceRsyncTLSSpec.keySecret: it names a Secret

# host namespace
core.PodSpec.hostIPC: held
core.PodSpec.hostNetwork: held
core.PodSpec.hostPID: held
monitoring.AlertmanagerSpec.hostNetwork: held
monitoring.PrometheusAgentSpec.hostNetwork: held
monitoring.PrometheusSpec.hostNetwork: held

# host path
core.PersistentVolumeSpec.hostPath: held
core.PersistentVolumeSpec.local: held
core.Volume.hostPath: held

# image
cloudnative-pg.CatalogComponentImage.image: held
cloudnative-pg.CatalogImage.image: held
cloudnative-pg.ClusterSpec.imageName: held
cloudnative-pg.PgBouncerSpec.image: held
core.Container.image: held
core.EphemeralContainer.image: held
core.ImageVolumeSource.reference: held
core.RBDPersistentVolumeSource.image: it names a Ceph volume
core.RBDVolumeSource.image: it names a Ceph volume
flux-operator.FluxComponentStatus.image: it reports what runs
monitoring.AlertmanagerSpec.baseImage: build refuses the field, since the operator composes the image
monitoring.AlertmanagerSpec.image: held
monitoring.PrometheusAgentSpec.image: held
monitoring.PrometheusSpec.baseImage: build refuses the field, since the operator composes the image
monitoring.PrometheusSpec.image: held
monitoring.ThanosRulerSpec.image: held
monitoring.ThanosSpec.baseImage: build refuses the field, since the operator composes the image
monitoring.ThanosSpec.image: held

# image repository
image-reflector-controller.ImageRepositorySpec.image: held
kustomize.Image.newName: held

# labels
acme.ACMEChallengeSolverHTTP01GatewayHTTPRoute.labels: held
acme.ACMEChallengeSolverHTTP01IngressObjectMeta.labels: held
acme.ACMEChallengeSolverHTTP01IngressPodObjectMeta.labels: held
certmanager.CertificateSecretTemplate.labels: held
cloudnative-pg.EmbeddedObjectMetadata.labels: held
cloudnative-pg.Metadata.labels: held
cloudnative-pg.VolumeSnapshotConfiguration.labels: held
externalsecrets.ExternalSecretMetadata.labels: held
externalsecrets.ExternalSecretTemplateMetadata.labels: held
externalsecrets.PushSecretMetadata.labels: held
flux-operator.CommonMetadata.labels: held
gateway-api.GatewayInfrastructure.labels: held
helm-controller.CommonMetadata.labels: held
helm-controller.HelmChartTemplateObjectMeta.labels: held
kustomize-controller.CommonMetadata.labels: held
monitoring.EmbeddedObjectMetadata.labels: held
monitoring.ProbeTargetStaticConfig.labels: they are Prometheus labels and annotations, and reach no object
monitoring.Rule.labels: they are Prometheus labels and annotations, and reach no object
monitoring.RuleGroup.labels: they are Prometheus labels and annotations, and reach no object
monitoring.StaticConfig.labels: they are Prometheus labels and annotations, and reach no object
monitoring.ThanosRulerSpec.labels: they are Prometheus labels and annotations, and reach no object
policy.AWSGroup.labels: they select instances
source-watcher.CommonMetadata.labels: held
volsync.ReplicationDestinationRcloneSpec.moverPodLabels: held
volsync.ReplicationDestinationResticSpec.moverPodLabels: held
volsync.ReplicationDestinationRsyncSpec.moverPodLabels: held
volsync.ReplicationDestinationRsyncTLSSpec.moverPodLabels: held
volsync.ReplicationSourceRcloneSpec.moverPodLabels: held
volsync.ReplicationSourceResticSpec.moverPodLabels: held
volsync.ReplicationSourceRsyncSpec.moverPodLabels: held
volsync.ReplicationSourceRsyncTLSSpec.moverPodLabels: held
volsync.ReplicationSourceSyncthingSpec.moverPodLabels: held

# metadata
batch.JobTemplateSpec.metadata: held
core.PersistentVolumeClaim.metadata: held
core.PersistentVolumeClaimTemplate.metadata: held
core.PodTemplateSpec.metadata: held
resource.ResourceClaimTemplateSpec.metadata: held

# pod
cloudnative-pg.PodTemplateSpec.spec: held
core.Pod.spec: held
core.PodTemplateSpec.spec: held

# privilege
core.SecurityContext.privileged: held
core.WindowsSecurityContextOptions.hostProcess: held

# replicas
apps.DeploymentSpec.replicas: held
apps.ReplicaSetSpec.replicas: held
apps.StatefulSetSpec.replicas: held
autoscaling.HorizontalPodAutoscalerSpec.maxReplicas: held
autoscaling.HorizontalPodAutoscalerSpec.minReplicas: it is at most maxReplicas, which is held
batch.JobSpec.parallelism: a Job's pods end, and are no replicas
cloudnative-pg.ClusterSpec.instances: held
cloudnative-pg.ClusterSpec.maxSyncReplicas: it counts some of the instances, which are held
cloudnative-pg.ClusterSpec.minSyncReplicas: it counts some of the instances, which are held
cloudnative-pg.PoolerSpec.instances: held
core.ReplicationControllerSpec.replicas: held
monitoring.AlertmanagerSpec.replicas: held
monitoring.PrometheusAgentSpec.replicas: held
monitoring.PrometheusAgentSpec.shards: replicas is held times it
monitoring.PrometheusSpec.replicas: held
monitoring.PrometheusSpec.shards: replicas is held times it
monitoring.QueueConfig.maxShards: it counts queues in one process
monitoring.QueueConfig.minShards: it counts queues in one process
monitoring.ThanosRulerSpec.replicas: held

# resources
acme.ACMEChallengeSolverHTTP01IngressPodSpec.resources: held
cloudnative-pg.ClusterSpec.resources: held
core.Container.resources: held
core.EphemeralContainer.resources: held
core.PodSpec.resources: held
monitoring.AlertmanagerSpec.resources: held
monitoring.PrometheusAgentSpec.resources: held
monitoring.PrometheusSpec.resources: held
monitoring.ThanosRulerSpec.resources: held
monitoring.ThanosSpec.resources: held
plugin-barman-cloud.InstanceSidecarConfiguration.resources: held
volsync.ReplicationDestinationRcloneSpec.moverResources: held
volsync.ReplicationDestinationResticSpec.moverResources: held
volsync.ReplicationDestinationRsyncSpec.moverResources: held
volsync.ReplicationDestinationRsyncTLSSpec.moverResources: held
volsync.ReplicationSourceRcloneSpec.moverResources: held
volsync.ReplicationSourceResticSpec.moverResources: held
volsync.ReplicationSourceRsyncSpec.moverResources: held
volsync.ReplicationSourceRsyncTLSSpec.moverResources: held
volsync.ReplicationSourceSyncthingSpec.moverResources: held

# size
cloudnative-pg.StorageConfiguration.size: held
core.EmptyDirVolumeSource.sizeLimit: it limits a node's scratch space and claims nothing
core.PersistentVolumeSpec.capacity: held
flux-operator.Cluster.size: it names a profile of Flux's controllers
flux-operator.Storage.size: held
storage.CSIStorageCapacity.capacity: it reports capacity and asks for none
storage.CSIStorageCapacity.maximumVolumeSize: it reports capacity and asks for none
volsync.ReplicationDestinationRcloneSpec.capacity: held
volsync.ReplicationDestinationResticSpec.cacheCapacity: held
volsync.ReplicationDestinationResticSpec.capacity: held
volsync.ReplicationDestinationRsyncSpec.capacity: held
volsync.ReplicationDestinationRsyncTLSSpec.capacity: held
volsync.ReplicationSourceRcloneSpec.capacity: held
volsync.ReplicationSourceResticSpec.cacheCapacity: held
volsync.ReplicationSourceResticSpec.capacity: held
volsync.ReplicationSourceRsyncSpec.capacity: held
volsync.ReplicationSourceRsyncTLSSpec.capacity: held
volsync.ReplicationSourceSyncthingSpec.configCapacity: held
