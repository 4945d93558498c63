package dev.benchline.cli;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.Architectures;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundariesTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(
              location -> !location.contains("-tests.jar") && !location.contains("/test-classes/"))
          .importPackages("dev.benchline");

  @Test
  void modulesDependOnlyDownwards() {
    Architectures.layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy("dev.benchline.core..")
        .layer("runner")
        .definedBy("dev.benchline.runner..")
        .layer("compare")
        .definedBy("dev.benchline.compare..")
        .layer("report")
        .definedBy("dev.benchline.report..")
        .layer("app")
        .definedBy("dev.benchline.app..")
        .layer("cli")
        .definedBy("dev.benchline.cli..")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("app")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("report")
        .mayOnlyBeAccessedByLayers("app", "cli")
        .whereLayer("runner")
        .mayOnlyBeAccessedByLayers("app", "cli")
        .whereLayer("compare")
        .mayOnlyBeAccessedByLayers("app", "cli", "report")
        .check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "org.duckdb.., dev.benchline.compare.history..",
    "java.sql.., dev.benchline.compare.history..",
    "freemarker.., dev.benchline.report..",
    "picocli.., dev.benchline.cli.."
  })
  void eachHeavyLibraryHasOneHome(String library, String home) {
    ArchRuleDefinition.noClasses()
        .that()
        .resideOutsideOfPackage(home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CLASSES);
  }

  @Test
  void noPackagesFormACycleButThoseOfVerdictsAndTheirExplanations() {
    SlicesRuleDefinition.slices()
        .matching("dev.benchline.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            JavaClass.Predicates.resideInAPackage("..compare.ab"),
            JavaClass.Predicates.resideInAPackage("..compare.explain"))
        .check(CLASSES);
  }
}
