package dev.kermes.internal;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import java.io.EOFException;
import java.net.ConnectException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;

/** What a failure reported by Redisson, a future or a database means. */
public final class Failures {
  /** Redisson follows its first sentence with advice on pool sizes and the command's arguments. */
  private static final Splitter SENTENCES = Splitter.onPattern("[.!]\\s|\\n| occurred after");

  /** Client libraries share no class for a timeout, but they all use that word. */
  private static final Pattern TIMEOUT_AFTER_SENDING = Pattern.compile("(?<!Connect|Lock)Timeout");

  /** The cause of a call's failure when Redis has no room for it. */
  public static final class Full extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Full(String error) {
      super(error);
    }
  }

  private Failures() {}

  /** The failure itself, without the wrapping that futures add. */
  public static Throwable unwrap(Throwable failure) {
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return wrapper && failure.getCause() != null ? unwrap(failure.getCause()) : failure;
  }

  /**
   * Whether the caller of a database gave up without its answer, so that the change may yet be
   * made.
   */
  public static boolean mayStillTakeEffect(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause -> (cause instanceof SocketException
                && !(cause instanceof ConnectException))
            || cause instanceof EOFException
            || cause instanceof ClosedChannelException
            || cause instanceof InterruptedException
            || cause instanceof CancellationException
            || TIMEOUT_AFTER_SENDING.matcher(cause.getClass().getSimpleName()).find());
  }

  /** The first sentence of the root cause. */
  public static String gist(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    String message = root.getMessage();
    return message == null
        ? root.getClass().getSimpleName()
        : SENTENCES.split(message).iterator().next();
  }
}
