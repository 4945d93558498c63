package dev.benchline.core.tool.llvm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LlvmHeaderTest {
  @ParameterizedTest
  @CsvSource({
    "*** IR Pass LoopDeletionPass invalidated ***, INVALIDATED, LoopDeletionPass",
    "*** IR Pass PassManager<llvm::Loop> invalidated ***, IGNORED, PassManager<llvm::Loop>",
    "*** IR Pass invalidated ***, IGNORED, ''",
    "*** IR Dump After SROAPass on f omitted because no change ***, IDLE, SROAPass",
    "*** IR Dump After SROAPass on, CUT, ''"
  })
  void aHeaderGivesItsKindAndPass(String line, LlvmHeader.Kind kind, String pass) {
    assertThat(LlvmHeader.parse(line))
        .extracting(LlvmHeader::kind, LlvmHeader::pass)
        .containsExactly(kind, pass);
  }
}
