package dev.benchline.runner.revision;

/**
 * How to get the compiler of any revision.
 *
 * @param command for {@code sh -c}, in a worktree at the revision. It gets {@code
 *     BENCHLINE_REVISION}, an empty folder {@code BENCHLINE_INSTALL} to fill, and a folder {@code
 *     BENCHLINE_BUILD} that is kept from one revision to the next
 * @param executable the compiler's path inside the install folder
 * @param cacheBytes the install folders used longest ago are deleted to stay under this
 */
public record CompilerRecipe(String command, String executable, long cacheBytes) {
  public static final long DEFAULT_CACHE_BYTES = 20L << 30;
}
