package dev.kermes.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kermes.internal.script.ScriptReply;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The start of every cache key: the format's version, a letter for the state, and a token.
 *
 * @param guardingHandles those whose {@link WriteCrashInvalidator}s guard this generation
 */
record EntryHeader(State state, String token, List<String> guardingHandles) {
  static final int BYTES = 2 + TokenGenerator.LENGTH;
  static final String VALUE_PREFIX = "1v";
  static final EntryHeader UNREACHABLE = new EntryHeader(State.CLOSED, "", List.of());
  static final EntryHeader ABSENT = new EntryHeader(State.FREE, "", List.of());
  private static final Pattern HANDLE_OF_WRITER = Pattern.compile("(?<=@)\\S+");

  enum State {
    VALUE,
    /** A load is under way, and others wait for it. */
    LEASED,
    /** Nothing can be cached here now: the store is being written, or Redis is unreachable. */
    CLOSED,
    FREE
  }

  /** Bytes of another format count as absent. */
  static EntryHeader of(ScriptReply reply) {
    if (reply.isNil()) {
      return ABSENT;
    }
    byte[] bytes = reply.asBytes();
    if (bytes.length < BYTES || bytes[0] != '1') {
      return ABSENT;
    }
    State state = switch (bytes[1]) {
      case 'v' -> State.VALUE;
      case 'l' -> State.LEASED;
      case 'w', 'x' -> State.CLOSED;
      default -> State.FREE;
    };
    List<String> handles = bytes[1] == 'g'
        ? HANDLE_OF_WRITER
            .matcher(reply.asString())
            .results()
            .map(MatchResult::group)
            .distinct()
            .toList()
        : List.of();
    return new EntryHeader(state, new String(bytes, 2, TokenGenerator.LENGTH, ISO_8859_1), handles);
  }
}
