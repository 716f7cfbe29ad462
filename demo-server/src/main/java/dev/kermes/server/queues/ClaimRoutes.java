package dev.kermes.server.queues;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Lists;
import dev.kermes.KermesException;
import dev.kermes.OutcomeUnknownException;
import dev.kermes.UnavailableException;
import dev.kermes.queues.ChildJob;
import dev.kermes.queues.Job;
import dev.kermes.queues.JobQueue;
import dev.kermes.queues.Lease;
import dev.kermes.queues.LeaseLostException;
import dev.kermes.server.backend.Backend;
import dev.kermes.server.http.ApiRequest;
import dev.kermes.server.http.ApiRoute;
import dev.kermes.server.http.Description;
import dev.kermes.server.http.DurationRange;
import dev.kermes.server.http.NoInput;
import dev.kermes.server.http.RouteRegistry;
import dev.kermes.server.http.StructureCache;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The routes for workers, which claim jobs and then end or extend their leases. */
final class ClaimRoutes {
  static final String LEASE_LOST = "The lease has run out or was already ended";

  private static final Duration LEASE = Duration.ofSeconds(30);

  private static final String NO_REASON = "The worker gave no reason.";

  record Claim(
      @Description("From 1, the default, to 256") @Nullable Integer limit,
      @Description("`PT30S` by default") @Nullable Duration lease,

      @Description("How long to wait for a job; not at all by default")
      @DurationRange(max = "PT5M")
      @JsonProperty("wait")
      @Nullable
      Duration waitFor) {}

  record ClaimedJob(
      String id,
      String token,
      Optional<String> type,
      JsonNode payload,
      int attempt,
      Optional<String> group,
      @Description("Present for a parent in a flow") Optional<List<ChildPage.ChildView>> children,

      @Description(
          "Present if not all children are included. List the others with this as `after`.")
      Optional<String> moreChildren) {}

  record Claimed(List<ClaimedJob> jobs) {}

  record Ack(
      String token,

      @Description("Kept if the job has `keepResult`") @Nullable
      JsonNode result) {}

  record Failure(
      String token,
      @Nullable String error,
      @Description("Makes the job dead at once") @Nullable Boolean giveUp) {}

  record Extension(
      String token,
      @Description("From now; `PT30S` by default") @Nullable Duration lease) {}

  record Postponement(String token, Duration delay) {}

  record Progress(
      String token,
      @Description("Any JSON value of up to 16 KiB") JsonNode progress) {}

  record Release(String token) {}

  private final RouteRegistry routes;
  private final StructureCache<JobQueue<JsonNode>> queues;
  private final LongPollRegistry polls;

  private ClaimRoutes(
      RouteRegistry routes, StructureCache<JobQueue<JsonNode>> queues, LongPollRegistry polls) {
    this.routes = routes;
    this.queues = queues;
    this.polls = polls;
  }

  static void add(
      RouteRegistry routes, StructureCache<JobQueue<JsonNode>> queues, Backend backend) {
    new ClaimRoutes(routes, queues, new LongPollRegistry(backend)).declare();
  }

  private void declare() {
    routes
        .post("/{queue}/claims", "Claim jobs")
        .describe("Answers as soon as there is one job, or with none after the wait.")
        .body(Claim.class)
        .replySize(request -> JobView.ONE_STEP)
        .replyAsync(Claimed.class, this::claim);
    onLease("ack", "Acknowledge a job", Ack.class).noContentAsync(request -> {
      Lease lease = lease(request, request.body().token());
      JsonNode result = request.body().result();
      return result == null ? lease.acknowledgeAsync() : lease.acknowledgeAsync(result);
    });
    onLease("fail", "Fail an attempt", Failure.class).noContent(request -> {
      Lease lease = lease(request, request.body().token());
      String error = requireNonNullElse(request.body().error(), NO_REASON);
      if (Boolean.TRUE.equals(request.body().giveUp())) {
        lease.giveUp(error);
      } else {
        lease.fail(error);
      }
    });
    onLease("extend", "Extend a lease", Extension.class)
        .noContent(request -> lease(request, request.body().token())
            .extend(requireNonNullElse(request.body().lease(), LEASE)));
    onLease("progress", "Report a job's progress", Progress.class)
        .noContent(request ->
            lease(request, request.body().token()).reportProgress(request.body().progress()));
    onLease("postpone", "Postpone a job without using an attempt", Postponement.class)
        .noContent(request ->
            lease(request, request.body().token()).postpone(request.body().delay()));
    onLease("release", "Give a job back without using an attempt", Release.class)
        .noContent(request -> lease(request, request.body().token()).release());
  }

  private <B extends Record> ApiRoute<NoInput, B> onLease(
      String action, String summary, Class<B> body) {
    return routes.post("/{queue}/jobs/{id}/" + action, summary).body(body).fails(409, LEASE_LOST);
  }

  private Lease lease(ApiRequest<?, ?> request, String token) {
    return queues.of(request).lease(request.path("id"), token);
  }

  private CompletableFuture<Claimed> claim(ApiRequest<NoInput, Claim> request) {
    Duration wait = requireNonNullElse(request.body().waitFor(), Duration.ZERO);
    CompletableFuture<List<Job<JsonNode>>> ready = claim(request, Duration.ZERO);
    if (wait.isZero()) {
      return ready.thenApply(ClaimRoutes::decoded);
    }
    return ready
        .thenCompose(jobs -> jobs.isEmpty() ? awaitJobs(request, wait) : ready)
        .thenApply(jobs -> {
          if (jobs.isEmpty() || !request.clientHasLeft()) {
            return decoded(jobs);
          }
          Lists.reverse(jobs).forEach(Job::release);
          return new Claimed(List.of());
        });
  }

  private CompletableFuture<List<Job<JsonNode>>> claim(
      ApiRequest<NoInput, Claim> request, Duration wait) {
    Claim claim = request.body();
    return queues
        .of(request)
        .claimAsync(
            requireNonNullElse(claim.limit(), 1), requireNonNullElse(claim.lease(), LEASE), wait);
  }

  private CompletableFuture<List<Job<JsonNode>>> awaitJobs(
      ApiRequest<NoInput, Claim> request, Duration wait) {
    request.releaseReplyMemory();
    return polls.add(request, claim(request, wait));
  }

  /** As in a Java worker, a payload that does not decode fails its attempt, and no other. */
  static Claimed decoded(List<Job<JsonNode>> jobs) {
    List<ClaimedJob> claimed = new ArrayList<>();
    long charsLeft = ChildPage.MAX_CHARS;
    for (Job<JsonNode> job : jobs) {
      try {
        Optional<ChildPage> page = firstChildren(job, charsLeft);
        charsLeft -= page.map(ChildPage::chars).orElse(0L);
        claimed.add(new ClaimedJob(
            job.id(),
            job.token(),
            job.type(),
            job.payload(),
            job.attempt(),
            job.group(),
            page.map(ChildPage::children),
            page.flatMap(ChildPage::next)));
      } catch (LeaseLostException ended) {
        // Another worker has finished it since this claim.
      } catch (KermesException e) {
        job.fail(e.toString());
      }
    }
    return new Claimed(claimed);
  }

  /** Empty for a job without children. */
  private static Optional<ChildPage> firstChildren(Job<JsonNode> job, long maxChars) {
    try {
      List<ChildJob> children = job.children();
      return children.isEmpty()
          ? Optional.empty()
          : Optional.of(ChildPage.of(children, 0, Integer.MAX_VALUE, maxChars));
    } catch (UnavailableException | OutcomeUnknownException outage) {
      // Giving the job back needs Redis too, and a lease that runs out would cost an attempt.
      return Optional.of(ChildPage.NONE_READ);
    }
  }
}
