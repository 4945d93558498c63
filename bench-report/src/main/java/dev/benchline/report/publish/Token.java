package dev.benchline.report.publish;

import com.google.common.base.CharMatcher;
import dev.benchline.core.BenchlineException;
import java.util.Map;

/** A secret from the environment, which no message may show. */
final class Token {
  private final String variable;
  private final String secret;

  private Token(String variable, String secret) {
    this.variable = variable;
    this.secret = secret;
  }

  /** From the first of the variables that is set. {@code advice} says what to put there. */
  static Token from(Map<String, String> environment, String advice, String... variables) {
    for (String variable : variables) {
      String secret = environment.getOrDefault(variable, "").strip();
      if (!CharMatcher.inRange('!', '~').matchesAllOf(secret)) {
        throw new BenchlineException(variable + " holds a space or a character that no token has");
      } else if (!secret.isEmpty()) {
        return new Token(variable, secret);
      }
    }
    throw new BenchlineException("no token; set " + variables[0] + " to " + advice);
  }

  String secret() {
    return secret;
  }

  String hiddenIn(String text) {
    return text.replace(secret, "***");
  }

  @Override
  public String toString() {
    return variable;
  }
}
