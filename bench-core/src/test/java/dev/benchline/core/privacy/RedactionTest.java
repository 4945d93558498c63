package dev.benchline.core.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Run;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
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

  @Test
  void aPasswordThatIsACommonWordGarblesNoRecord() {
    redaction.learn(Map.of("DB_PASSWORD", "failed"));

    Run run = redaction.of(Fixtures.runOf("run", Fixtures.failure("failed.c", "it failed")));

    assertThat(run.measurements()).containsExactly(Fixtures.failure("failed.c", "it ***"));
  }
}
