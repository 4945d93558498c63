package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchline.core.ShellWords;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.input.ProxyInputStream;

/** A server of the {@link ScriptedExecutor}, whose one entry point takes and returns an i32. */
final class ScriptedServer extends ScriptedProcess {
  private static final String OK = "%%% OK\n";

  private final Function<ScriptedProcess, ScriptedExecutor.Behaviour> call;
  private final ByteArrayOutputStream commands = new ByteArrayOutputStream();
  private InputStream answers = new ByteArrayInputStream(OK.getBytes(UTF_8));
  private ScriptedExecutor.Behaviour latest;

  ScriptedServer(Function<ScriptedProcess, ScriptedExecutor.Behaviour> call) {
    super(process -> 0);
    this.call = call;
  }

  @Override
  public OutputStream getOutputStream() {
    return commands;
  }

  /** It answers when it is read. */
  @Override
  public InputStream getInputStream() {
    return new ProxyInputStream(answers) {
      @Override
      protected void beforeRead(int count) throws IOException {
        if (commands.size() > 0) {
          StringBuilder all = new StringBuilder();
          for (String line : commands.toString(UTF_8).lines().toList()) {
            all.append(answer(ShellWords.split(line))).append(OK);
          }
          commands.reset();
          answers = new ByteArrayInputStream((isAlive() ? all.toString() : "").getBytes(UTF_8));
          in = answers;
        }
      }
    };
  }

  private String answer(List<String> words) throws IOException {
    return switch (words.get(0)) {
      case "inputs", "outputs" -> "i32\n";
      case "call" -> {
        latest = call.apply(this);
        if (latest.status() != 0) {
          end(latest.status());
        }
        yield (latest.facts().containsKey("host") ? "clock: device-busy\n" : "")
            + latest.facts().entrySet().stream()
                .map(fact -> fact.getKey() + ": " + Math.round(1e6 * fact.getValue()) + "\n")
                .collect(joining())
            + "nanoseconds: "
            + Math.round(1e6 * latest.millis())
            + "\nruntime: 0\n";
      }
      case "store" -> {
        Files.write(
            Path.of(words.get(1)),
            ByteBuffer.allocate(11)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("b\2\0 i32".getBytes(UTF_8))
                .putInt(Integer.parseInt(latest.output()))
                .array());
        yield "";
      }
      case "report" ->
          "{\"memory\": {}, \"events\": [], \"fingerprint\": \"" + latest.fingerprint() + "\"}\n";
      default -> "";
    };
  }
}
