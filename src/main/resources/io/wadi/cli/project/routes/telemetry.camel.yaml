# Device telemetry into two tables, exactly once.
- route:
    id: telemetry-to-sql # also names the job's checkpoint, so a new id starts from the beginning
    routeConfigurationId: retries
    from:
      uri: wadi-source:telemetry
      parameters:
        address: "{{telemetry.source}}"
        consumerGroup: "{{telemetry.consumerGroup}}"
      steps:
        - aggregate: # merges what arrived during the last commit
            aggregationStrategy: "#class:io.wadi.camel.MergeBatches"
            correlationExpression:
              header: CamelWadiLane
            completionSize: 8 # or sooner, when the source has nothing more waiting
            parallelProcessing: true # for a writer per partition; each writer keeps its order
            steps:
              - to:
                  uri: wadi-query:routes/telemetry.asaql
              - to:
                  uri: wadi-table:Readings
                  parameters:
                    output: readings
                    onError: dead-letter
              - to:
                  uri: wadi-table:MinuteAverages
                  parameters:
                    output: averages
                    key: deviceId, windowEnd # the export tracks a table by its key
                    onError: dead-letter
              - to:
                  uri: wadi-commit:warehouse
                  parameters:
                    url: "{{warehouse.url}}"
                    user: "{{warehouse.user}}"
                    password: "#property:warehouse.password"
                    authentication: "{{warehouse.authentication}}"
