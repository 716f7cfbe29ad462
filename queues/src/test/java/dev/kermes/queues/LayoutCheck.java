package dev.kermes.queues;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The rules of a queue's stored form, checked through plain commands. */
record LayoutCheck(Function<String[], Object> redis, String prefix) {
  private static final int ID_LENGTH = 20;

  /** Each job is in exactly one place, and nothing refers to a job that is gone. */
  void check() {
    Set<String> jobs = new HashSet<>(read("HKEYS", "jobs"));
    List<String> listed = read("LRANGE", "ready", "0", "-1");
    List<String> placed = new ArrayList<>(listed.stream().filter(jobs::contains).toList());
    assertThat(listed.size() - placed.size()).as("gaps").isEqualTo(counter("gaps"));
    assertThat(read("HKEYS", "index").stream()
            .filter(field -> field.startsWith("c"))
            .map(field -> field.substring(1)))
        .as("the gaps of children")
        .hasSize(counter("childGaps"))
        .allMatch(id -> listed.contains(id) && !jobs.contains(id));
    for (String set : List.of("ranked", "delayed", "dead", "waiting")) {
      placed.addAll(members(set));
    }
    List<String> active = read("SMEMBERS", "active");
    placed.addAll(active);
    for (String set : List.of("held", "keyed")) {
      members(set).forEach(member -> placed.add(member.substring(member.length() - ID_LENGTH)));
    }
    assertThat(members("turns").isEmpty())
        .as("no turns")
        .isEqualTo(members("keyed").isEmpty());

    assertThat(placed).hasSameSizeAs(jobs);
    assertThat(new HashSet<>(placed)).isEqualTo(jobs);
    assertThat(new HashSet<>(read("HKEYS", "claims"))).isEqualTo(new HashSet<>(members("leases")));
    assertThat(read("HVALS", "claims").stream()
            .flatMap(Splitter.fixedLength(ID_LENGTH)::splitToStream)
            .sorted())
        .isEqualTo(active.stream().sorted().toList());
    assertThat(read("HKEYS", "extras"))
        .allMatch(field -> jobs.contains(field.substring(0, ID_LENGTH)), "has a job");
    assertThat(members("dead")).hasSize(counter("dead"));
  }

  private int counter(String field) {
    Object value = redis.apply(new String[] {"HGET", prefix + "meta", field});
    return value == null ? 0 : Integer.parseInt(value.toString());
  }

  private List<String> members(String part) {
    return read("ZRANGE", part, "0", "-1");
  }

  private List<String> read(String command, String part, String... arguments) {
    List<String> words = new ArrayList<>(List.of(command, prefix + part));
    words.addAll(List.of(arguments));
    return ((List<?>) redis.apply(words.toArray(String[]::new)))
        .stream().map(String::valueOf).toList();
  }
}
