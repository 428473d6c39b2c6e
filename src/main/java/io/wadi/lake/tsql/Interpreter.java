package io.wadi.lake.tsql;

import static java.util.Objects.requireNonNull;

import io.wadi.lake.tsql.TSqlParser.AssignContext;
import io.wadi.lake.tsql.TSqlParser.BlockContext;
import io.wadi.lake.tsql.TSqlParser.ConditionalContext;
import io.wadi.lake.tsql.TSqlParser.CreateDataSourceContext;
import io.wadi.lake.tsql.TSqlParser.CreateViewContext;
import io.wadi.lake.tsql.TSqlParser.DeclareContext;
import io.wadi.lake.tsql.TSqlParser.DropDataSourceContext;
import io.wadi.lake.tsql.TSqlParser.DropViewContext;
import io.wadi.lake.tsql.TSqlParser.ExpressionContext;
import io.wadi.lake.tsql.TSqlParser.NameContext;
import io.wadi.lake.tsql.TSqlParser.NoEffectContext;
import io.wadi.lake.tsql.TSqlParser.PrintContext;
import io.wadi.lake.tsql.TSqlParser.QueryStatementContext;
import io.wadi.lake.tsql.TSqlParser.ScriptContext;
import io.wadi.lake.tsql.TSqlParser.SetOptionsContext;
import io.wadi.lake.tsql.TSqlParser.StatementContext;
import io.wadi.lake.tsql.Type.Collation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Runs the statements of a script in order, and keeps its variables. */
final class Interpreter {
  /** Switches that change nothing here. Those of the first kind must stay on, as they are. */
  private static final Set<String> ALWAYS_ON =
      Set.of(
          "ANSI_NULLS",
          "ANSI_PADDING",
          "ANSI_WARNINGS",
          "ARITHABORT",
          "CONCAT_NULL_YIELDS_NULL",
          "QUOTED_IDENTIFIER");

  private static final Set<String> IDLE = Set.of("NOCOUNT", "XACT_ABORT");

  private final Source source;
  private final Host host;
  private final Map<String, Value> variables = new HashMap<>();

  Interpreter(Source source, Host host) {
    this.source = source;
    this.host = host;
  }

  void run(ScriptContext script) {
    for (ParseTree child : script.children) {
      if (child instanceof StatementContext statement) {
        run(statement);
      } else if (child.getText().equalsIgnoreCase("GO")) {
        variables.clear();
      }
    }
  }

  private void run(StatementContext statement) {
    try {
      dispatch(statement);
    } catch (Refusal refusal) {
      throw source.mistake(statement, refusal);
    }
  }

  private void dispatch(StatementContext statement) {
    if (statement instanceof QueryStatementContext query) {
      host.show(catalog -> Queries.translate(query.query(), scope(catalog)));
    } else if (statement instanceof CreateViewContext view) {
      host.createView(
          Names.of(view.tableName()),
          Source.textOf(view),
          TSqlScript.view(source, view),
          view.ALTER() != null);
    } else if (statement instanceof DropViewContext drop) {
      drop.tableName().forEach(name -> host.dropView(Names.of(name), drop.EXISTS() != null));
    } else if (statement instanceof CreateDataSourceContext create) {
      host.createDataSource(Names.of(create.name()), location(create));
    } else if (statement instanceof DropDataSourceContext drop) {
      host.dropDataSource(Names.of(drop.name()));
    } else if (statement instanceof DeclareContext declare) {
      declare
          .declaration()
          .forEach(each -> assign(each.VARIABLE(), Types.of(each.type(), 1), each.expression()));
    } else if (statement instanceof AssignContext assign) {
      Value old = variables.get(Names.fold(assign.VARIABLE().getText()));
      if (old == null) {
        throw Expressions.undeclared(assign.VARIABLE().getText());
      }
      assign(assign.VARIABLE(), old.type(), assign.expression());
    } else if (statement instanceof SetOptionsContext set) {
      Names.of(set.name()).forEach(name -> checkSwitch(Names.upper(name), set.ON() != null));
    } else if (statement instanceof ConditionalContext conditional) {
      if ("true".equals(evaluate(scope -> new Conditions(scope).test(conditional.condition())))) {
        run(conditional.then);
      } else if (conditional.otherwise != null) {
        run(conditional.otherwise);
      }
    } else if (statement instanceof PrintContext print) {
      String text =
          evaluate(scope -> new Expressions(scope).value(print.expression()).as(Type.TEXT));
      host.note(text == null ? "" : text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", " "));
    } else if (statement instanceof BlockContext block) {
      block.statement().forEach(this::run);
    } else if (statement instanceof NoEffectContext other
        && other.housekeeping().COLLATE() != null) {
      List<NameContext> names = other.housekeeping().name();
      if (Types.collation(names.get(names.size() - 1)) == Collation.EXACT) {
        host.note(
            "Warning: a database's collation is not kept: text is compared without regard to letter case, except where a column or expression has COLLATE");
      }
    }
  }

  private void assign(TerminalNode variable, Type type, @Nullable ExpressionContext expression) {
    AtomicReference<Type> held = new AtomicReference<>(type);
    String text =
        expression == null
            ? null
            : evaluate(
                scope -> {
                  Value value = new Expressions(scope).value(expression);
                  if (type.kind() == Type.Kind.DATETIMEOFFSET) {
                    held.set(type.inZone(value.type().zone()));
                  }
                  return new Conversion(type, null, false).apply(value).sql();
                });
    variables.put(Names.fold(variable.getText()), Value.constant(text, requireNonNull(held.get())));
  }

  private @Nullable String evaluate(Function<Scope, String> expression) {
    return host.evaluate(
        catalog ->
            new Relation(
                "SELECT " + Template.cast(expression.apply(scope(catalog)), Type.TEXT),
                List.of(new Column("value", Type.TEXT))));
  }

  private Scope scope(Catalog catalog) {
    return new Scope(new Translation(source, catalog, variables));
  }

  private static String location(CreateDataSourceContext create) {
    return create.option().stream()
        .filter(option -> option.start.getText().equalsIgnoreCase("LOCATION"))
        .map(Rowsets::valueOf)
        .findFirst()
        .orElseThrow(() -> new Refusal("BAD_OPTION", "the data source has no LOCATION", "add one"));
  }

  private static void checkSwitch(String name, boolean isOn) {
    if (!IDLE.contains(name) && !(isOn && ALWAYS_ON.contains(name))) {
      throw Refusal.unsupported("SET " + name + (isOn ? " ON" : " OFF"));
    }
  }
}
