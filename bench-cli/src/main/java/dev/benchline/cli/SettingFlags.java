package dev.benchline.cli;

import dev.benchline.app.Settings;

/** Flags that hold for all that a command does. A command gets them applied by mixing them in. */
interface SettingFlags {
  void applyTo(Settings settings, Context context);
}
