# Query results as a CSV file for each batch.
# The commit stores the position only afterwards, so this output gets each row at least once.
- route:
    id: to-csv-files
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
              - marshal:
                  csv:
                    header: deviceId,seq,temperature
              - to:
                  uri: "file:{{wadi.dir}}/data/csv"
                  parameters:
                    fileName: "${exchangeId}.csv"
                    tempPrefix: "."
        - to:
            uri: wadi-commit:warehouse
            parameters:
              url: "{{warehouse.url}}"
              user: "{{warehouse.user}}"
              password: "#property:warehouse.password"
              authentication: "{{warehouse.authentication}}"
