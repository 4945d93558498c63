package dev.benchline.core.code;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;

/**
 * What one file defines: the instructions of each function, and the directives of each piece of
 * data.
 */
record Symbols(ListMultimap<String, Instruction> code, ListMultimap<String, String> data) {
  Symbols() {
    this(MultimapBuilder.linkedHashKeys().arrayListValues().build(), ArrayListMultimap.create());
  }
}
