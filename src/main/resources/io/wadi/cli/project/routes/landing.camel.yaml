# Every message, as it came, into raw JSON files in the lake, exactly once.
- route:
    id: telemetry-to-lake # also names the job's manifests, so a new id starts from the beginning
    routeConfigurationId: retries
    from:
      uri: wadi-source:telemetry
      parameters:
        address: "{{telemetry.source}}"
        consumerGroup: "{{lake.landing.consumerGroup}}"
      steps:
        - to:
            uri: wadi-land:raw
            parameters:
              root: "{{lake.root}}"
              interval: "{{lake.landing.interval}}"
              size: 100MB
