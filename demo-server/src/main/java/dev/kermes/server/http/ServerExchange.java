package dev.kermes.server.http;

import java.util.Map;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** A request and its reply, whether Javalin or {@link AsyncRouteHandler} carries them. */
public interface ServerExchange {
  @Nullable
  String header(String name);

  /** The decoded values of the names in the route's path. */
  Map<String, String> pathValues();

  @Nullable
  String queryString();

  Request request();

  /** Whether the client has closed its connection. See {@link ClientActivity}. */
  default boolean clientHasLeft() {
    ClientActivity client = ClientActivity.readFrom(
        request().getConnectionMetaData().getConnection().getEndPoint());
    if (client == ClientActivity.SENT_MORE) {
      // That byte began a pipelined request, which the client now has to send again.
      replyHeader("Connection", "close");
    }
    return client == ClientActivity.LEFT;
  }

  void replyHeader(String name, String value);

  /** Sends the reply. Without a media type it has no body. */
  void send(int status, @Nullable String mediaType, byte[] body);

  /** Sends a problem in place of whatever was prepared. */
  default void refuse(Problem problem) {
    if (!request().consumeAvailable()) {
      // Jetty will close it, and a client that is not told would lose its next request.
      replyHeader("Connection", "close");
    }
    if (problem.status() == 401) {
      replyHeader("WWW-Authenticate", "Bearer");
    } else if (problem.status() == 503) {
      replyHeader("Retry-After", "1");
    }
    send(problem.status(), Problem.MEDIA_TYPE, problem.toJson());
  }
}
