package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Internal;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublicApiTest {
  private static final List<JavaClass> API =
      new ClassFileImporter()
              .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
              .withImportOption(location -> !location.contains("-tests.jar"))
              .importPackages("dev.benchline")
              .stream()
              .filter(
                  type ->
                      !type.getPackageName().startsWith("dev.benchline.cli") && isPromised(type))
              .toList();

  private static boolean isPromised(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && !type.isAnnotatedWith(Internal.class)
        && !type.getPackage().isAnnotatedWith(Internal.class)
        && type.getEnclosingClass().map(PublicApiTest::isPromised).orElse(true);
  }

  @Test
  void itIsWhatTheManualLists() throws IOException {
    Stream<String> listed =
        Pattern.compile("\\| `([a-z.]+)` \\| ([A-Za-z, ]+) \\|")
            .matcher(Files.readString(Fixtures.CHECKOUT.resolve("docs/api.md")))
            .results()
            .flatMap(
                row ->
                    Splitter.on(", ")
                        .splitToStream(row.group(2))
                        .map(name -> "dev.benchline." + row.group(1) + "." + name));
    assertThat(API.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getName))
        .containsExactlyInAnyOrderElementsOf(listed.toList());
  }

  @Test
  void noneOfItNeedsATypeThatIsNotPromised() {
    Stream<String> leaks =
        API.stream()
            .flatMap(type -> type.getCodeUnits().stream())
            .filter(
                unit ->
                    unit.getModifiers().contains(JavaModifier.PUBLIC)
                        && !unit.isAnnotatedWith(Internal.class))
            .flatMap(
                unit ->
                    unit.getAllInvolvedRawTypes().stream()
                        .filter(
                            used -> used.getName().startsWith("dev.benchline") && !isPromised(used))
                        .map(
                            used ->
                                unit.getOwner().getSimpleName()
                                    + "."
                                    + unit.getName()
                                    + " uses "
                                    + used.getSimpleName()));
    assertThat(leaks).isEmpty();
  }
}
