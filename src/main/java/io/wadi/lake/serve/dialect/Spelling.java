package io.wadi.lake.serve.dialect;

import io.wadi.lake.duck.Quote;
import io.wadi.lake.serve.dialect.Token.Kind;
import io.wadi.lake.serve.wire.Field;
import io.wadi.lake.serve.wire.Parameter;
import io.wadi.lake.serve.wire.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Respells what DuckDB's parser would refuse, or would no longer tell apart in its tree. */
final class Spelling {
  private static final int MAX_LENGTH = 4 << 20;
  private static final Token NOTHING = new Token(Kind.SYMBOL, "");
  private static final Map<String, String> TYPES =
      Map.of(
          "float", "DOUBLE",
          "numeric", Field.FREE_NUMERIC,
          "decimal", Field.FREE_NUMERIC,
          "dec", Field.FREE_NUMERIC,
          "name", "VARCHAR",
          "unknown", "VARCHAR",
          "jsonb", "JSON");
  private static final Set<String> USER =
      Set.of("user", "current_role", "session_user", "current_user");

  private final List<Token> tokens = new ArrayList<>();
  private final List<@Nullable Parameter> parameters;

  /** For each open bracket, whether it is a CAST's. */
  private final Deque<Boolean> brackets = new ArrayDeque<>();

  private int index;

  /** A parameter that is null stays a placeholder. */
  Spelling(List<Token> statement, List<@Nullable Parameter> parameters) {
    this.parameters = parameters;
    for (Token token : statement) {
      if (token.is(".") && at(tokens.size() - 1).text().equals("pg_catalog")) {
        tokens.remove(tokens.size() - 1);
      } else {
        tokens.add(token);
      }
    }
  }

  String sql() {
    StringJoiner sql = new StringJoiner(" ");
    for (; index < tokens.size(); index++) {
      sql.add(spell(at(index)));
      if (sql.length() > MAX_LENGTH) {
        throw SqlState.PAST_LIMIT.error("a query with its parameters is longer than 4 MB");
      }
    }
    return sql.toString();
  }

  private String spell(Token token) {
    Token before = at(index - 1);
    Token after = at(index + 1);
    boolean isCastTarget =
        before.is("::") || (before.is("as") && Boolean.TRUE.equals(brackets.peek()));
    if (token.is("(")) {
      brackets.push(before.is("cast") || before.is("try_cast"));
    } else if (token.is(")")) {
      brackets.poll();
    } else if (token.kind() == Kind.PARAMETER) {
      return parameter(token);
    } else if (token.is("operator") && after.is("(") && at(index + 3).is(")")) {
      index += 3;
      return operator(at(index - 1));
    } else if (token.is("collate") && Set.of("default", "C", "POSIX").contains(after.text())) {
      index++;
      return "";
    } else if (token.is("similar") && after.is("to")) {
      index++;
      return before.is("not") ? "!~%" : "~%";
    } else if (token.is("not") && after.is("similar")) {
      return "";
    } else if (token.kind() == Kind.QUOTED_NAME && isCastTarget && token.text().equals("numeric")) {
      return castTarget(token);
    } else if (token.kind() == Kind.WORD && !before.is(".")) {
      if (isCastTarget) {
        return castTarget(token);
      }
      if (after.kind() == Kind.STRING && TYPES.containsKey(token.text())) {
        return type(token.text());
      }
      return before.is("as") || after.is("(") ? token.text() : keyword(token.text());
    }
    return operator(token);
  }

  /** DuckDB would read these as matches of the whole text. */
  private static String operator(Token token) {
    return token.is("~") || token.is("!~") ? token.text() + "^" : token.sql();
  }

  private String castTarget(Token name) {
    int open = index + (at(index + 1).is("varying") ? 2 : 1);
    if (!at(open).is("(")) {
      boolean isOneLetter =
          name.text().matches("char(acter)?") && open == index + 1 && !at(open).is("[");
      return isOneLetter ? Quote.name(Casts.CUT_TO + 1) : type(name.text());
    }
    if (name.text().matches("(var)?char(acter)?")
        && at(open + 2).is(")")
        && !at(open + 3).is("[")) {
      // The parser drops the length of a type that it knows.
      index = open + 2;
      return Quote.name(Casts.CUT_TO + at(open + 1).text());
    }
    return name.text();
  }

  private static String type(String name) {
    return TYPES.getOrDefault(name, name);
  }

  private static String keyword(String word) {
    boolean call = word.equals("current_schema") || word.equals("current_catalog");
    return call || USER.contains(word) ? '"' + word + "\"()" : word;
  }

  /** A value becomes a constant, so that the lake can choose files by it. */
  private String parameter(Token token) {
    int number = Integer.parseInt(token.text());
    if (number < 1 || number > parameters.size()) {
      throw SqlState.UNKNOWN_PARAMETER.error("there is no parameter $" + number);
    }
    Parameter parameter = parameters.get(number - 1);
    if (parameter == null) {
      return token.sql();
    }
    String value = Quote.text(parameter.text());
    String type = parameter.typeName();
    // A bare string takes whatever type its place calls for.
    if (type == null || (parameter.text() != null && type.matches("text|varchar"))) {
      return "(" + value + ")";
    }
    String element = type.replace("[]", "");
    return "CAST(" + value + " AS " + type.replace(element, type(element)) + ")";
  }

  private Token at(int position) {
    return position >= 0 && position < tokens.size() ? tokens.get(position) : NOTHING;
  }
}
