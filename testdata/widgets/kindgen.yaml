# A small source with one field for each thing that the generator derives.
output: generated
inventory: inventory
sources:
  - name: widgets
    packages: [github.com/kindsmith/kindsmith/testdata/widgets/api/v1]
components:
  - {group: widgets.example.com, kind: Widget, rename: {labels: stickers}, reason: labels is the object's own}
