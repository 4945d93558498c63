package dev.benchline.core;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Benchline cannot go on, for a reason that the user can fix. The message says where, what, and
 * what to do, and is fit to show without a stack trace.
 */
public class BenchlineException extends RuntimeException {
  public BenchlineException(String message) {
    super(message);
  }

  public BenchlineException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Describes a failure to read or write {@code file}. */
  public static BenchlineException about(Path file, IOException cause) {
    String reason = describe(cause);
    boolean namesFile = cause instanceof FileSystemException;
    return new BenchlineException(namesFile ? reason : file + ": " + reason, cause);
  }

  /** A readable message. The JDK's own is often just a path. */
  public static String describe(IOException cause) {
    if (cause instanceof NoSuchFileException missing) {
      return missing.getFile() + ": no such file or folder";
    } else if (cause instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    } else if (cause instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + ": a file is in the way";
    } else if (cause instanceof CharacterCodingException) {
      return "not UTF-8 text; save it as UTF-8";
    } else if (cause instanceof EOFException) {
      return "the file is cut short";
    }
    return requireNonNullElse(cause.getMessage(), cause.toString());
  }
}
