package dev.kermes.server.queues;

import dev.kermes.queues.ChildJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Some of a job's children, and the position of the next one if there are more. */
record ChildPage(List<ChildView> children, Optional<String> next, long chars) {
  /** How much JSON of results one reply holds. The child that passes this is still included. */
  static final long MAX_CHARS = Math.min(8 << 20, Runtime.getRuntime().maxMemory() / 64);

  /** Leaves all the children for the client to list. */
  static final ChildPage NONE_READ = new ChildPage(List.of(), Optional.of("0"), 0);

  /** A child in a flow, as its parent knows it. */
  record ChildView(String queue, String id, ChildJob.Outcome outcome, Optional<JsonNode> result) {}

  static ChildPage of(List<ChildJob> all, int start, int limit, long maxChars) {
    List<ChildView> views = new ArrayList<>();
    int next = start;
    long chars = 0;
    for (; next < all.size() && views.size() < limit && chars < maxChars; next++) {
      ChildJob child = all.get(next);
      views.add(new ChildView(
          child.queue(), child.id(), child.outcome(), child.resultJson().map(JobView::shown)));
      chars += child.resultJson().orElse("").length();
    }
    return new ChildPage(
        views, next < all.size() ? Optional.of(Integer.toString(next)) : Optional.empty(), chars);
  }
}
