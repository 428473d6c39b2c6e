package io.wadi.camel;

import io.wadi.event.JavaValues;
import io.wadi.event.OperatorException;
import io.wadi.event.Struct;
import io.wadi.job.Secrets;
import io.wadi.job.reference.Reference;
import io.wadi.sql.Database;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.component.sql.SqlEndpoint;
import org.apache.camel.util.ObjectHelper;
import org.springframework.jdbc.core.JdbcTemplate;

/** Reference data from a query, run by Camel's sql component. Each snapshot replaces the last. */
final class SqlReference implements Reference.Loader {
  private final Database database;
  private final SqlEndpoint endpoint;

  /** Takes over the database, and closes it. */
  SqlReference(CamelContext context, Database database, String query) {
    this.database = database;
    endpoint = new SqlEndpoint("sql:reference", context.getComponent("sql"));
    endpoint.setDataSource(database.dataSource());
    endpoint.setJdbcTemplate(new JdbcTemplate(database.dataSource()));
    endpoint.setRowMapperFactory(new ExactTimes());
    endpoint.setUsePlaceholder(false);
    endpoint.setQuery(query.replaceAll("(?i)@snapshotTime\\b", ":?snapshotTime"));
    endpoint.start();
  }

  @Override
  public List<Reference.Version> load() {
    Exchange exchange = endpoint.createExchange();
    exchange.getMessage().setHeader("snapshotTime", LocalDateTime.now(ZoneOffset.UTC));
    try (Producer producer = endpoint.createProducer()) {
      producer.start();
      producer.process(exchange);
    } catch (Exception e) {
      SQLException refusal = ObjectHelper.getException(SQLException.class, e);
      throw refusal != null
          ? database.explain(refusal)
          : new OperatorException("BAD_REFERENCE_DATA", Secrets.describe(e), e);
    }
    if (!(exchange.getMessage().getBody() instanceof List<?> rows)) {
      throw new OperatorException("BAD_REFERENCE_DATA", "the reference query gave no table");
    }
    List<Struct> table = rows.stream().map(row -> (Struct) JavaValues.toValue(row)).toList();
    return List.of(new Reference.Version(Instant.MIN, () -> table));
  }

  @Override
  public void close() {
    database.close();
  }
}
