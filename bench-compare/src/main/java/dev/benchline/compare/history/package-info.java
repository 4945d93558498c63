/**
 * History in DuckDB. The database admits one process, so each question opens it, catches up with
 * the store's files, and closes it again. Only this package needs DuckDB on the class path.
 */
@NullMarked
package dev.benchline.compare.history;

import org.jspecify.annotations.NullMarked;
