apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: NAME
  namespace: flux-system
spec:
  interval: 10m
  path: ./apps/NAME
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
