package dev.benchline.core.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
  private final Redaction redaction =
      new Redaction().inProject(Path.of("/home/me/proj"), Path.of("/scratch/store"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GITHUB_TOKEN",
        "HF_TOKEN_2",
        "AWS_SECRET_ACCESS_KEY",
        "PGPASSWORD",
        "db_pass",
        "apiKey",
        "OPENAI_API_KEY",
        "NPM_AUTH",
        "SECRET"
      })
  void theseNamesMarkASecret(String name) {
    assertThat(SecretNames.isSecret(name)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PATH",
        "PWD",
        "OLDPWD",
        "MAX_TOKENS",
        "TOKENIZERS_PARALLELISM",
        "LLVM_PASS",
        "SSH_AUTH_SOCK",
        "TOKEN_FILE",
        "GIT_AUTHOR_NAME",
        "KEYBOARD"
      })
  void theseDoNot(String name) {
    assertThat(SecretNames.isSecret(name)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      /home/me/proj/src/a.c:3: error | src/a.c:3: error
      gcc -I/home/me/proj/inc -I/home/me/proj | gcc -Iinc -I.
      compiler=/home/me/proj/cc | compiler=./cc
      /home/me/project/a.c /mnt/home/me/proj/a.c | /home/me/project/a.c /mnt/home/me/proj/a.c
      in /scratch/store/work/1 | in .benchline/work/1
      env.MY_TOKEN=x rev=main | env.MY_TOKEN=*** rev=main
      sorted(key=len), THREADS=4 | sorted(key=len), THREADS=4
      https://ci:pw@host.invalid/a | https://ci:***@host.invalid/a
      """)
  void textIsRewritten(String text, String expected) {
    assertThat(redaction.of(text)).isEqualTo(expected);
  }

  @Test
  void noLongPieceOfASecretShowsWhereverItIsCut() {
    Random random = new Random(1);
    for (int trial = 0; trial < 200; trial++) {
      String secret = new BigInteger(200, random).setBit(199).toString(36);
      redaction.learn(Map.of("A_TOKEN", secret));
      int start = random.nextInt(secret.length() - 12);
      String piece =
          secret.substring(start, start + 12 + random.nextInt(secret.length() - start - 11));

      assertThat(redaction.of("<" + piece + ">")).isEqualTo("<***>");
    }
  }

  private List<Series> recorded(Series... series) {
    Measurement[] measurements =
        Stream.of(series)
            .map(
                one ->
                    new Measurement(
                        one, "box", Unit.NANOSECONDS, new Outcome.Skipped(""), Map.of()))
            .toArray(Measurement[]::new);
    Run run = redaction.of(Fixtures.runOf("run", measurements));
    assertThat(redaction.of(run)).as("redacted again").isEqualTo(run);
    List<Series> names = run.measurements().stream().map(Measurement::series).toList();
    assertThat(Stream.of(series).map(redaction::of)).isEqualTo(names);
    return names;
  }

  @Test
  void namesThatDifferOnlyInASecretStayApart() {
    redaction.learn(
        Map.of(
            "A_TOKEN",
            "k3y-0f-th3-f1rst",
            "B_TOKEN",
            "an0th3r-0n3-h3r3",
            "DB_PASSWORD",
            "swordfish"));

    assertThat(
            recorded(
                Stream.of(
                        "get k3y-0f-th3-f1rst",
                        "get an0th3r-0n3-h3r3",
                        "db -pswordfish",
                        "X_TOKEN='a1b2' get",
                        "X_TOKEN='c3d4' get")
                    .map(Fixtures::series)
                    .toArray(Series[]::new)))
        .map(Series::benchmark)
        .containsExactly(
            "get ***(A_TOKEN)",
            "get ***(B_TOKEN)",
            "db -p***(DB_PASSWORD)",
            "X_TOKEN='***' get",
            "X_TOKEN='***' get #2");
  }

  @Test
  void noPartOfASeriesIsExempt() {
    String secret = "k3y-0f-th3-f1rst";
    redaction.learn(Map.of("SORT_KEY", secret));

    assertThat(recorded(new Series(secret, secret, secret, secret, secret)).toString())
        .doesNotContain(secret);
  }

  @ParameterizedTest
  @CsvSource({
    "SORT_KEY, name",
    "SORT_KEY, created_at",
    "PARTITION_KEY, i32",
    "CACHE_KEY, 1024x768",
    "SORT_KEY, 1000000"
  })
  void anOrdinaryKeyIsNoSecret(String name, String value) {
    redaction.learn(Map.of(name, value));
    Series series = new Series("sort -k " + value, value, "c", name + "=" + value, Series.TIME);

    assertThat(recorded(series)).containsExactly(series);
  }

  @Test
  void aPathToCredentialsAndACommitInACacheKeyRenameNothing() {
    String commit = "0123456789abcdef0123456789abcdef01234567";
    redaction.learn(
        Map.of("MY_CREDENTIALS", "/srv/benchmarks/key.json", "CACHE_KEY", "linux-" + commit));
    Run run =
        Fixtures.runOf("run", Fixtures.timing("benchmarks/k.c", 1)).toBuilder()
            .revision(Revision.label(commit))
            .build();

    assertThat(redaction.of(run)).isEqualTo(run);
  }

  @Test
  void aPasswordThatIsACommonWordGarblesNoRecord() {
    redaction.learn(Map.of("DB_PASSWORD", "failed"));

    Run run = redaction.of(Fixtures.runOf("run", Fixtures.failure("failed.c", "it failed")));

    assertThat(run.measurements()).containsExactly(Fixtures.failure("failed.c", "it ***"));
  }
}
