package dev.benchline.core.privacy;

import dev.benchline.core.Internal;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells from a variable's name whether its value is a secret. */
@Internal
public final class SecretNames {
  private static final Pattern SECRET =
      Pattern.compile(
          "(.*(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|APIKEY|WEBHOOK)|(.*_)?(AUTH|AUTHORIZATION|JWT|PAT|COOKIE|DSN))(_.*|\\d*)"
              + "|.*_(KEY|PASS|PWD)(_?\\d+|_BASE64|_B64)?");

  /** These say where a secret is, or are about a model's tokens or a compiler's passes. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          ".*_(FILE|PATH|DIR|SOCK|COUNT|LIMIT|SIZE|LEN|LENGTH)|(.*_)?(LLVM|MLIR|XLA|IREE|GCC|OPT|DUMP|SKIP|DISABLE|ENABLE)_(.*_)?PASS");

  private static final Pattern OF_A_FORGE =
      Pattern.compile("(GITHUB|GH|GITLAB|GL|CI|ACTIONS|BENCHLINE)_.*");

  /** GitLab writes the job's token into this address. */
  private static final String CLONE_URL = "CI_REPOSITORY_URL";

  private SecretNames() {}

  public static boolean isSecret(String name) {
    String words = name.replaceAll("(?<=[a-z])(?=[A-Z])|[-.]", "_").toUpperCase(Locale.ROOT);
    return SECRET.matcher(words).matches() && !HARMLESS.matcher(words).matches();
  }

  /** Whether it gives access to GitHub or GitLab. */
  public static boolean isForgeToken(String name) {
    return name.equals(CLONE_URL) || (OF_A_FORGE.matcher(name).matches() && isSecret(name));
  }
}
