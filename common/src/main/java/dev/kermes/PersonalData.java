package dev.kermes;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.kermes.internal.Checks;
import dev.kermes.internal.DefaultKermes;
import dev.kermes.internal.JsonCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that the modules on the class path hold about one user id, in one namespace. It is immutable
 * and needs no closing.
 *
 * <pre>{@code
 * PersonalData ada = PersonalData.of(kermes, "ada");
 * ada.exportTo(file);
 * Map<String, Long> erased = ada.erase();
 * }</pre>
 *
 * <p>Both calls scan Redis's keys and read every structure, in bounded steps. They take seconds or
 * minutes, so they are not for hot paths.
 */
public final class PersonalData {
  /** The order in which the modules' sources run. One that is not listed comes before them. */
  private static final List<String> ORDER = List.of(
      "chat",
      "leaderboards",
      // Before the queues, which its rows move to.
      "outbox",
      "queues",
      "recommendations",
      // Last, since others' reads fill it from the modules for as long as those hold the id.
      "cache");

  private static final List<PersonalDataSource> MODULES =
      ServiceLoader.load(PersonalDataSource.class, PersonalData.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .sorted(Comparator.comparingInt(source -> ORDER.indexOf(source.name())))
          .toList();

  private static final ObjectMapper MAPPER = JsonCodec.DEFAULT_MAPPER
      .rebuild()
      .changeDefaultPropertyInclusion(all -> all.withValueInclusion(Include.NON_ABSENT))
      .build();

  private static final String USER_FIELD = "user";
  private static final int MAX_ERASURE_PASSES = 3;

  private final Kermes kermes;
  private final String user;
  private final List<PersonalDataSource> included;

  private PersonalData(Kermes kermes, String user, List<PersonalDataSource> included) {
    this.kermes = kermes;
    this.user = user;
    this.included = included;
  }

  /** The id is the one that leaderboards call a member, and messages an author. */
  public static PersonalData of(Kermes kermes, String user) {
    return new PersonalData(kermes, Checks.id("user", user), List.of());
  }

  /**
   * The same user, with one more source, such as a table of the application. Such sources come
   * before the modules, so a cache cannot load what they erase again.
   *
   * @throws IllegalArgumentException if its name is taken
   */
  public PersonalData including(PersonalDataSource source) {
    String name = source.name();
    checkArgument(
        !name.equals(USER_FIELD)
            && sources().stream().noneMatch(each -> each.name().equals(name)),
        "The export has a field \"%s\" already. Give the source another name.",
        name);
    return new PersonalData(
        kermes, user, Stream.concat(included.stream(), Stream.of(source)).toList());
  }

  /**
   * Streams one JSON object, with the id as {@code user} and an array of records for each source.
   * It leaves the stream open. After a failure the JSON is left unfinished, so that it cannot pass
   * for a whole export.
   */
  public void exportTo(OutputStream out) throws IOException {
    try (JsonGenerator json = MAPPER
        .writer()
        .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
        .without(StreamWriteFeature.AUTO_CLOSE_CONTENT)
        .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
        .without(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
        .createGenerator(out)) {
      json.writeStartObject().writeStringProperty(USER_FIELD, user);
      for (PersonalDataSource source : sources()) {
        json.writeArrayPropertyStart(source.name());
        source.export(kermes, user, (kind, record) -> json.writeTree(withKind(kind, record)));
        json.writeEndArray();
      }
      json.writeEndObject();
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
    out.flush();
  }

  /**
   * Erases the user everywhere. It works on a full Redis too. It is not atomic: after a failure or
   * a crash, call it again. What the user does during or after the call is stored as usual, so end
   * their sessions first. Kermes's servers do that for their chat connections and tokens.
   *
   * <p>A failover or a restart of Redis can undo the steps before it, so the erasure then starts
   * over, with all sources. It can tell only if Redis allows {@code INFO}.
   *
   * @return how many things of each kind this call erased, such as {@code messages}
   * @throws OutcomeUnknownException also if that happens three times in a row
   */
  @CanIgnoreReturnValue
  public Map<String, Long> erase() {
    DefaultKermes handle = DefaultKermes.of(kermes);
    Map<String, Long> counts = new TreeMap<>();
    Set<String> before = handle.replicationIds();
    for (int pass = 0; pass < MAX_ERASURE_PASSES; pass++) {
      // A sum would count twice what a failover brought back.
      eraseOnce().forEach((kind, count) -> counts.merge(kind, count, Math::max));
      Set<String> after = handle.replicationIds();
      if (after.equals(before)) {
        return Collections.unmodifiableMap(counts);
      }
      before = after;
    }
    throw new OutcomeUnknownException(
        "Redis failed over or restarted during each of " + MAX_ERASURE_PASSES
            + " attempts to erase the user, so some of their data may be left. Call it again.",
        null);
  }

  private Map<String, Long> eraseOnce() {
    Map<String, Long> counts = new TreeMap<>();
    for (PersonalDataSource source : sources()) {
      source.erase(kermes, user).forEach((kind, count) -> counts.merge(kind, count, Long::sum));
    }
    return counts;
  }

  private List<PersonalDataSource> sources() {
    return Stream.concat(included.stream(), MODULES.stream()).toList();
  }

  private static ObjectNode withKind(String kind, Object record) {
    ObjectNode fields = MAPPER.valueToTree(record);
    return fields.objectNode().put("kind", kind).setAll(fields);
  }
}
