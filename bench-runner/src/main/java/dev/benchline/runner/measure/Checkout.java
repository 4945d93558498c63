package dev.benchline.runner.measure;

import dev.benchline.core.result.Revision;
import java.nio.file.Path;
import java.util.function.Function;

/**
 * A source made real: where its files are, and its compiler if that had to be built.
 *
 * @param locate gives the place of a path that the user typed
 * @param purpose tells apart the checkouts of one job
 * @param root the folder that names start from
 * @param userRoot its counterpart in the working tree, where data files that git does not track are
 * @param compiler empty if the variants' own compilers are used
 */
record Checkout(
    String purpose,
    Function<String, Path> locate,
    Path root,
    Path userRoot,
    Revision revision,
    Attempt<String> compiler) {}
