# Each result as an event of another hub (alerts.hub, a connection string), in order per device.
# The commit stores the position only afterwards, so this output gets each row at least once.
- route:
    id: to-event-hub
    routeConfigurationId: retries
    from:
      uri: wadi-source:telemetry
      parameters:
        address: "{{telemetry.source}}"
        consumerGroup: "{{telemetry.consumerGroup}}"
      steps:
        - to: wadi-query:routes/hot-readings.asaql
        - filter: # a batch may move the position and have no rows
            simple: "${body.size()} > 0"
            steps:
              - split:
                  simple: "${body}"
                  stopOnException: true
                  steps:
                    - setHeader:
                        name: CamelAzureEventHubsPartitionKey
                        simple: "${body[deviceId]}"
                    - marshal:
                        json:
                          library: Jackson
                    - to:
                        uri: azure-eventhubs
                        parameters:
                          connectionString: "{{alerts.hub}}"
        - to:
            uri: wadi-commit:warehouse
            parameters:
              url: "{{warehouse.url}}"
              user: "{{warehouse.user}}"
              password: "#property:warehouse.password"
              authentication: "{{warehouse.authentication}}"
