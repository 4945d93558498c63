package dev.benchline.core.privacy;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;

/** Gives each name that holds a secret a masked one that no other has. Thread-safe. */
final class MaskedNames {
  private final Secrets secrets;
  private final BiMap<String, String> given = HashBiMap.create();

  MaskedNames(Secrets secrets) {
    this.secrets = secrets;
  }

  /** Names that differ only in their secrets are numbered in the order of their first calls. */
  synchronized String of(String name) {
    String masked = given.containsKey(name) ? given.get(name) : secrets.maskName(name);
    if (masked.equals(name) || given.containsKey(name)) {
      return masked;
    }
    String unique = masked;
    for (int number = 2; given.containsValue(unique); number++) {
      unique = masked + " #" + number;
    }
    given.put(name, unique);
    return unique;
  }
}
