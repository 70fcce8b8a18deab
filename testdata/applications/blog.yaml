apiVersion: launcher.gokure.dev/v1alpha1
kind: Application
metadata: {name: blog, namespace: blog}
spec:
  components:
    - name: posts
      type: postgresql
      annotations: {launcher.gokure.dev/tier: services}
      traits: [{type: prune-protection}]
    - name: site
      type: webservice
      annotations: {launcher.gokure.dev/tier: apps}
      properties: {image: registry.example.com/blog:1.0.0, port: 8080}
