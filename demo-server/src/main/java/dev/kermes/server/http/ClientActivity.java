package dev.kermes.server.http;

import java.io.IOException;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;

/**
 * What a client has done since its request was read, which Jetty does not notice by itself. One
 * that lost its network cannot be told from one that waits.
 */
public enum ClientActivity {
  WAITING,
  SENT_MORE,
  LEFT;

  /** It does not block, and discards a byte if the client has sent more. */
  public static ClientActivity readFrom(EndPoint socket) {
    try {
      int read = socket.fill(BufferUtil.allocate(1));
      if (read < 0) {
        return LEFT;
      }
      return read == 0 ? WAITING : SENT_MORE;
    } catch (IOException e) {
      return LEFT;
    }
  }
}
