package dev.benchline.compare.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.pair.Delta;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DependenciesTest {
  private static Delta hunk(String file, int line, String around, String before, String after) {
    return new Delta(
        Delta.Kind.EDIT, file, line, before.lines().toList(), after.lines().toList(), around);
  }

  private static Dependencies of(Delta... deltas) {
    return new Dependencies(List.of(deltas), file -> Collections.nCopies(99, ""));
  }

  @Test
  void aNewFunctionGoesOnlyWithItsCallersAndARemovedOneComesBackWithThem() {
    Delta added =
        hunk("a.c", 1, "", "", "static int audit(int n) {\n  int total = n;\n  return total;\n}");
    Delta removed = hunk("a.h", 1, "", "#define OLD 3", "");
    Delta caller = hunk("b.c", 9, "int main(void) {\n", "  run(OLD);", "  run(audit(3));");
    Delta other = hunk("b.c", 30, "void rest(void) {\n", "", "  print(total);");
    Dependencies dependencies = of(added, removed, caller, other);

    assertThat(dependencies.closure(Set.of(added))).containsOnly(added, caller, removed);
    assertThat(dependencies.closure(Set.of(caller))).containsOnly(caller, removed);
    assertThat(dependencies.closure(Set.of(removed))).containsOnly(removed);
  }

  @Test
  void aSignatureGoesWithItsCallsAndABlockWithItsEnd() {
    Delta head = hunk("a.rs", 1, "", "fn add(a: u8) {", "fn add(a: u8, b: u8) {");
    Delta call = hunk("b.rs", 5, "fn main() {\n", "    add(1);", "    add(1, 2);");
    Delta opens = hunk("b.rs", 20, "fn rest() {\n", "", "    if wanted {");
    Delta closes = hunk("b.rs", 25, "fn rest() {\n", "", "    }");
    Dependencies dependencies = of(head, call, opens, closes);

    assertThat(dependencies.closure(Set.of(call))).containsOnly(head, call);
    assertThat(dependencies.certainClosure(Set.of(closes))).containsOnly(opens, closes);
  }

  @Test
  void anImportOfGoGoesWithItsLastUse() {
    Delta imported = hunk("a.go", 4, "import (\n", "", "\t\"container/list\"");
    Delta first = hunk("a.go", 10, "func A() {\n", "", "\tlist.New()");
    Delta second = hunk("a.go", 20, "func B() {\n", "", "\tlist.New()");
    Dependencies dependencies = of(imported, first, second);

    assertThat(dependencies.closure(Set.of(first))).containsOnly(first);
    assertThat(dependencies.closure(Set.of(first, second))).contains(imported);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.x:40:3: error: ‘limit’ undeclared (first use in this function)",
        "a.x:(.text+0x5): undefined reference to `limit'",
        "./a.x:40:9: undefined: limit",
        "error[E0425]: cannot find value `limit` in this scope",
        "NameError: name 'limit' is not defined",
        "/tmp/tree/a.x:41:1: error: expected declaration"
      })
  void anErrorNamesOrLocatesTheHunkThatMustGoToo(String error) {
    Delta first = hunk("a.x", 1, "", "", "[limit]");
    Delta second = hunk("a.x", 40, "", "", "[[limit]]");
    Dependencies dependencies = of(first, second, hunk("a.x", 90, "", "", "[other]"));

    assertThat(dependencies.learn(Set.of(first), error)).isTrue();
    assertThat(dependencies.closure(Set.of(first))).containsOnly(first, second);
  }

  @Test
  void aNameThatTwoFilesDefineTiesEachToItsOwn() {
    Delta own = hunk("a.py", 1, "", "def matches(name):\n    return name", "");
    Delta user = hunk("a.py", 9, "def find():\n", "    matches(x)", "    other(x)");
    Delta namesake = hunk("b.py", 1, "", "def matches(name):\n    return name", "");

    assertThat(of(own, user, namesake).closure(Set.of(user))).containsOnly(own, user);
  }
}
