    - name: NAME
      type: webservice
      properties:
        image: registry.example.com/ledger/NAME:4.2.0
        port: 9000
        env: [{name: SERVICE, value: NAME}]
      traits:
        - type: scaler
          properties: {minReplicas: 2, maxReplicas: 8}
