# Each hook takes folders, not the changed files: a CRD or a kustomization bears on the files around it.
- id: kindsmith-validate
  name: kindsmith validate
  description: Check Kubernetes manifests offline, as the API server would.
  language: golang
  entry: kindsmith validate
  args: [.]
  files: \.(ya?ml|json)$
  pass_filenames: false
- id: kindsmith-audit
  name: kindsmith audit
  description: Build a Flux repository as Flux would, and check its objects and references.
  language: golang
  entry: kindsmith audit
  args: [.]
  always_run: true
  pass_filenames: false
