# Query results into an existing table of any database (reports.url), by Camel's sql component.
# The commit stores the position only afterwards, so this output gets each row at least once.
- beans:
    - name: reports
      type: com.zaxxer.hikari.HikariDataSource
      properties:
        jdbcUrl: "{{reports.url}}"
- route:
    id: to-sql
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
              - to:
                  uri: "sql:INSERT INTO HotReadings (deviceId, seq, temperature) VALUES (:#deviceId, :#seq, :#temperature)"
                  parameters:
                    dataSource: "#reports"
                    batch: true
        - to:
            uri: wadi-commit:warehouse
            parameters:
              url: "{{warehouse.url}}"
              user: "{{warehouse.user}}"
              password: "#property:warehouse.password"
              authentication: "{{warehouse.authentication}}"
