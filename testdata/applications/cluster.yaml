apiVersion: kindsmith/v1alpha1
kind: Cluster
metadata: {name: production}
spec:
  profiles: [profile.yaml]
  prune: true
  bootstrap: {url: "https://git.example.com/fleet", fluxVersion: 2.x, registry: ghcr.io/fluxcd}
  rules: {clusterName: clusters/production, placement: perBundle, fileNaming: kindName}
  root:
    children:
      - name: base
        bundle:
          name: base
          applications:
            - name: namespaces
              objects: [{apiVersion: v1, kind: Namespace, metadata: {name: blog}}]
      - name: blog
        bundle:
          name: blog
          dependsOn: [base]
          applications: [{build: blog.yaml}]
