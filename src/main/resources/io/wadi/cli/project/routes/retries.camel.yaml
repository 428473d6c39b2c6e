# What a stream job does when a step fails. Nothing here can lose an event: a batch that ends
# uncommitted is read again from the source, after a pause that grows.
# Bad records never get here. They become dead letters, by each table's onError option.
- routeConfiguration:
    id: retries
    onException:
      # An outage: repeat the step, which is safe even if the reply to a commit was lost.
      - onException:
          exception:
            - io.wadi.event.OutageException
          redeliveryPolicy:
            maximumRedeliveries: 5
            redeliveryDelay: 250
            useExponentialBackOff: true
            allowRedeliveryWhileStopping: false
          handled: # wadi-source rewinds and logs the cause; a stock consumer has to see the failure
            exchangeProperty: CamelWadiRewinds
      # A fault that needs an operator: hold the position, turn health red and retry slowly.
      - onException:
          exception:
            - io.wadi.event.OperatorException
          handled:
            exchangeProperty: CamelWadiRewinds
