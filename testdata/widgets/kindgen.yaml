# A small source with one field for each thing that the generator derives.
output: generated
inventory: inventory
sources:
  - name: widgets
    packages: [github.com/kindsmith/kindsmith/testdata/widgets/api/v1]
  - name: plain
    crdFiles: [../crds/awkward.yaml, ../crds/everything.yaml]
components:
  - {group: widgets.example.com, kind: Widget, rename: {labels: stickers}, reason: labels is the object's own}
