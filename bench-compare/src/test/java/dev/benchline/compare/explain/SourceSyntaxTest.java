package dev.benchline.compare.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceSyntaxTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      emptyValue = "",
      ignoreLeadingAndTrailingWhitespace = false,
      value = {
        "static const char *name_of(int n) {|name_of",
        "parse(const char *text,|parse",
        "std::vector<int> Table::keys() const {|keys",
        "  FMT_CONSTEXPR void grow(size_t n) override {|grow",
        "func (p *Parser) next() (int, error) {|next",
        "    pub(crate) fn build<T>(&self) {|build",
        "    async def fetch(self):|fetch",
        "  if (ready(n)) {|''",
        "  } else if (ready(n)) {|''",
        "  return sum(a,|''",
        "  int n = sum(a,|''",
        "  std::sort(a,|''",
        "  audit(n);|''",
        "  // int gone(void) {|''"
      })
  void aLineStartsAFunctionOrNot(String line, String name) {
    assertThat(SourceSyntax.functionAt(line).orElse("")).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "example.com/m.(*Parser).next.func1|next",
        "<a::Table<K> as core::ops::Drop>::drop|drop",
        "fmt::detail::copy<char, std::pair<int, int> >|copy",
        "a::build::{{closure}}|build",
        "Basic.subs.<locals>.<listcomp>|subs"
      })
  void aProfilesNameIsCutToThatOfTheSource(String function, String name) {
    assertThat(SourceSyntax.shortName(function)).isEqualTo(name);
  }

  @Property(seed = "1", tries = 200)
  void whatALineDefinesIsAmongItsWords(
      @ForAll
          @Chars({'f', 'n', ' ', '(', ')', '*', '=', ';', ':', '"', '\t'})
          @StringLength(max = 400)
          String line) {
    assertThat(SourceSyntax.definedIn(List.of(line))).isSubsetOf(SourceSyntax.words(List.of(line)));
  }
}
