# The lake's raw files into the Delta table datasets/telemetry, each message exactly once.
- route:
    id: curate-telemetry
    routeConfigurationId: retries
    from:
      uri: quartz:curate-telemetry
      parameters:
        cron: "{{lake.curation.schedule}}"
        stateful: true # a run that is still going puts off the next
      steps:
        - to:
            uri: wadi-curate:telemetry
            parameters:
              root: "{{lake.root}}"
              from: raw/
              query: routes/curation.sql
              partitionBy: date
              retention: 7d
