package dev.kermes.server.rooms;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kermes.server.http.ClientActivity;
import dev.kermes.server.http.Problem;
import io.javalin.http.Context;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.jetty.ee10.servlet.ServletChannel;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;

/** Server-sent events, written without blocking, so that an open stream holds no thread. */
final class SseTransport implements StreamTransport, WriteListener {
  private record Queued(StreamFrame frame, Runnable written) {}

  private final ServletOutputStream out;
  private final ServletChannel channel;
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private final Queue<Queued> queue = new ArrayDeque<>(2);
  private boolean unflushed;
  private boolean finishing;

  private SseTransport(Context context) throws IOException {
    this.out = context.res().getOutputStream();
    this.channel =
        ServletContextRequest.getServletContextRequest(context.req()).getServletChannel();
  }

  static void serve(Context context, Function<StreamTransport, ClientStream> connect)
      throws IOException {
    // The second keeps nginx from holding events back.
    context.header("Cache-Control", "no-cache").header("X-Accel-Buffering", "no");
    SseTransport stream = new SseTransport(context);
    ClientStream connection = connect.apply(stream);
    context.future(() -> {
      stream.out.setWriteListener(stream);
      connection.start();
      return stream.done.whenComplete((nothing, failure) -> connection.release());
    });
  }

  @Override
  public synchronized void write(StreamFrame frame, Runnable written) {
    if (!finishing) {
      queue.add(new Queued(frame, written));
      onWritePossible();
    }
  }

  /** A client sends nothing during a stream, so anything to read is its end. */
  @Override
  public synchronized boolean hasClientLeft() {
    return !done.isDone()
        && ClientActivity.readFrom(channel.getEndPoint()) != ClientActivity.WAITING;
  }

  @Override
  public synchronized void finish(Problem why) {
    finishing = true;
    onWritePossible();
    if (!done.isDone()) {
      // A client that does not take the rest at once must not hold up a shutdown.
      abort();
    }
  }

  @Override
  public synchronized void abort() {
    if (!done.isDone()) {
      channel.getEndPoint().close();
      stop();
    }
  }

  @Override
  public synchronized void onWritePossible() {
    try {
      while (!done.isDone() && out.isReady()) {
        Queued next = queue.poll();
        if (next != null) {
          out.write(next.frame().asServerSentEvent().getBytes(UTF_8));
          unflushed = true;
          next.written().run();
        } else if (unflushed) {
          unflushed = false;
          out.flush();
        } else {
          if (finishing) {
            stop();
          }
          return;
        }
      }
    } catch (IOException | IllegalStateException clientLeft) {
      stop();
    }
  }

  @Override
  public synchronized void onError(Throwable clientLeft) {
    stop();
  }

  private void stop() {
    finishing = true;
    queue.clear();
    done.complete(null);
  }
}
