# A statement for each result in any database (reports.url), by Camel's jdbc component.
# The commit stores the position only afterwards, so this output gets each row at least once.
- beans:
    - name: alarms
      type: com.zaxxer.hikari.HikariDataSource
      properties:
        jdbcUrl: "{{reports.url}}"
- route:
    id: to-jdbc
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
                        name: CamelJdbcParameters
                        simple: "${body}"
                    - setBody:
                        constant: "INSERT INTO HotReadings (deviceId, seq, temperature) VALUES (:?deviceId, :?seq, :?temperature)"
                    - to:
                        uri: jdbc:alarms
                        parameters:
                          useHeadersAsParameters: true
        - to:
            uri: wadi-commit:warehouse
            parameters:
              url: "{{warehouse.url}}"
              user: "{{warehouse.user}}"
              password: "#property:warehouse.password"
              authentication: "{{warehouse.authentication}}"
