// This program stands for another module that registers a rule of its own.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
)

type cache struct {
	Version string `json:"version"`
}

func lowerCache(c *app.Context, p *cache) {
	c.Emit(app.Element{Type: "webservice", Properties: map[string]any{"image": "valkey/valkey:" + p.Version, "port": 6379}})
}

const application = `
apiVersion: launcher.gokure.dev/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  components: [{name: sessions, type: cache, properties: {version: "9.0"}}]
`

func main() {
	registry := builtin.Registry()
	definition := app.Definition{Position: app.Component, Type: "cache", LowersInto: []app.Target{{Position: app.Component, Type: "webservice"}}}
	if err := registry.Register(app.Define(definition, lowerCache)); err != nil {
		log.Fatal(err)
	}
	result, err := registry.Build(context.Background(), []app.Input{{Name: "shop.yaml", Data: []byte(application)}}, app.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, object := range result.Bundles[0].Objects() {
		fmt.Println(object)
	}
}
