/**
 * The store's files, which are the truth about history: the database is rebuilt from them. A file
 * appears whole or not at all, and never changes afterwards.
 */
@NullMarked
package dev.benchline.core.store;

import org.jspecify.annotations.NullMarked;
