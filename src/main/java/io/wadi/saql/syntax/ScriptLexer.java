package io.wadi.saql.syntax;

import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** Leaves out block comments; the start of one that is never closed stays, to be refused. */
final class ScriptLexer extends SaqlLexer {
  ScriptLexer(String text) {
    super(CharStreams.fromString(text));
  }

  @Override
  public Token nextToken() {
    Token token = super.nextToken();
    while (token.getType() == COMMENT_START && NestedComments.skip(_input)) {
      token = super.nextToken();
    }
    return token;
  }
}
