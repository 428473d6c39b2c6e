# Spreads a query whose key does not follow the source's partitions, by way of a second hub
# (repartition.hub, a connection string). Both routes spread over the instances.
#
# The second hub gets each event at least once, and the second query drops the repeats. So each event
# counts exactly once if it reaches that hub within outOfOrder of its partition's newest event. One
# that comes later, first or repeat, is a dead letter. See docs/scaling.md.
- route:
    id: repartition-send
    routeConfigurationId: retries
    from:
      uri: wadi-source:telemetry
      parameters:
        address: "{{telemetry.source}}"
        consumerGroup: "{{telemetry.consumerGroup}}"
        writers: per-partition
      steps:
        - to: wadi-query:routes/repartition-send.asaql
        - split:
            method: # spreads the devices over 100 keys, with at most 200 rows to a message
              beanType: io.wadi.camel.Bundles
              method: "by(${body}, 'deviceId', 100, 200)"
            stopOnException: true
            parallelProcessing: true # the second query restores the order
            steps:
              - setHeader:
                  name: CamelAzureEventHubsPartitionKey
                  simple: "${body.key}"
              - setBody:
                  simple: "${body.rows}"
              - marshal:
                  json:
                    library: Jackson
              - to:
                  uri: azure-eventhubs
                  parameters:
                    connectionString: "{{repartition.hub}}"
        - to:
            uri: wadi-commit:warehouse
            parameters:
              url: "{{warehouse.url}}"
              user: "{{warehouse.user}}"
              password: "#property:warehouse.password"
              authentication: "{{warehouse.authentication}}"

- route:
    id: repartition-total
    routeConfigurationId: retries
    from:
      uri: wadi-source:byDevice
      parameters:
        address: "{{repartition.hub}}"
        writers: per-partition
      steps:
        - to:
            uri: wadi-query:routes/repartition-total.asaql
            parameters:
              outOfOrder: 5m # how far one sender may fall behind another; results wait as long
        - to: wadi-table:DeviceMinutes
        - to:
            uri: wadi-commit:warehouse
            parameters:
              url: "{{warehouse.url}}"
              user: "{{warehouse.user}}"
              password: "#property:warehouse.password"
              authentication: "{{warehouse.authentication}}"
