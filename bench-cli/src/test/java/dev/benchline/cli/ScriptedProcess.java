package dev.benchline.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;

/** A process of the {@link ScriptedExecutor}. It does its work when it is waited for. */
class ScriptedProcess extends Process {
  private static final int KILLED = 137;

  private final Work work;
  private volatile Integer status;

  interface Work {
    int statusOf(ScriptedProcess process) throws IOException;
  }

  ScriptedProcess(Work work) {
    this.work = work;
  }

  @Override
  public int waitFor() {
    try {
      end(isAlive() ? work.statusOf(this) : status);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return status;
  }

  @Override
  public boolean waitFor(long timeout, TimeUnit unit) {
    return waitFor() >= 0;
  }

  void end(int withStatus) {
    status = isAlive() ? Integer.valueOf(withStatus) : status;
  }

  @Override
  public boolean isAlive() {
    return status == null;
  }

  @Override
  public int exitValue() {
    return status;
  }

  @Override
  public void destroy() {
    end(KILLED);
  }

  @Override
  public long pid() {
    return Long.MAX_VALUE;
  }

  @Override
  public OutputStream getOutputStream() {
    return OutputStream.nullOutputStream();
  }

  @Override
  public InputStream getInputStream() {
    return InputStream.nullInputStream();
  }

  @Override
  public InputStream getErrorStream() {
    return InputStream.nullInputStream();
  }
}
