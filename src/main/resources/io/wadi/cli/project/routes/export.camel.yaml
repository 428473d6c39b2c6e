# Tables into CSV files: first whole, then only their changes, each change once.
- route:
    id: export-tables
    # On for the embedded warehouse, and for any database that export.url names.
    precondition: "${properties:export.url:unset} != 'unset' || ${properties:warehouse.url} startsWith 'jdbc:h2:'"
    routeConfigurationId: retries
    from:
      uri: quartz:export-tables # any other consumer can start a poll as well
      parameters:
        cron: "{{export.schedule}}"
        stateful: true # a poll that is still going puts off the next
      steps:
        - to:
            uri: wadi-export:tables
            parameters:
              url: "{{export.url:{{warehouse.url}}}}"
              user: "{{export.user}}"
              password: "#property:export.password"
              authentication: "{{export.authentication}}"
              tables: "#property:export.tables"
              store: "{{export.store}}"
              setup: "{{export.setup}}"
              missingTable: wait # the stream job creates its table with the first rows
