package dev.kermes.internal;

import dev.kermes.Kermes;
import dev.kermes.UnavailableException;
import dev.kermes.internal.batching.CallRunner;
import dev.kermes.internal.batching.PendingCall;
import dev.kermes.internal.pubsub.Subscriptions;
import dev.kermes.internal.redisson.RedissonConnection;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.redisson.api.RedissonClient;
import tools.jackson.databind.ObjectMapper;

/** The handle as the modules see it. */
public final class DefaultKermes implements Kermes {
  /** How long a lazy handle lets its first attempt delay the application's start. */
  private static final Duration LAZY_PATIENCE = Duration.ofSeconds(3);

  /** What {@link dev.kermes.KermesBuilder} collected. */
  public record Options(
      String namespace,
      ObjectMapper mapper,
      MeterRegistry meters,
      ObservationRegistry observations,
      Duration timeout,
      int replicas,
      boolean lazyConnect) {}

  private final Options options;
  private final BackgroundThreads threads = new BackgroundThreads();
  private final RedisClock clock = new RedisClock();
  private final HandleConnector connector;
  private final CallRunner runner;
  private final ServerProbe probe;
  private final Subscriptions subscriptions;
  private final OpenResources resources = new OpenResources();
  private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();
  private final AtomicBoolean closing = new AtomicBoolean();

  /** @param connect makes a connection, or throws {@link UnavailableException} */
  public DefaultKermes(Supplier<RedissonConnection> connect, Options options) {
    this.options = options;
    this.connector = new HandleConnector(connect, options, threads, this::greetServer);
    this.runner = new CallRunner(connector::current, threads, clock, options);
    this.subscriptions = new Subscriptions(connector::ifReady, threads);
    this.probe = new ServerProbe(this);
    try {
      connector.start();
    } catch (RuntimeException | LinkageError e) {
      threads.close();
      connector.close();
      throw e;
    }
  }

  public static DefaultKermes of(Kermes kermes) {
    if (kermes instanceof DefaultKermes core) {
      return core;
    }
    throw new IllegalArgumentException(
        "Expected a handle made by Kermes.connect, using or builder, but got " + kermes + ".");
  }

  @Override
  public String namespace() {
    return options.namespace();
  }

  @Override
  public void ping() {
    probe.ping(Duration.ofSeconds(1));
  }

  /**
   * The primaries' replication ids. They change with a failover or a restart, either of which can
   * undo confirmed writes, and when a primary gets its first replica. Where {@code INFO} is denied,
   * they never change. It is not for hot paths.
   */
  public Set<String> replicationIds() {
    return probe.replicationIds();
  }

  /** The keys of all primaries that match a glob. It is not for hot paths. */
  public List<String> scanKeys(String pattern) {
    List<String> keys = new ArrayList<>();
    scanKeys(pattern, keys::addAll);
    return keys;
  }

  /** Passes on the keys that match a glob, a page at a time and perhaps more than once. */
  public void scanKeys(String pattern, Consumer<List<String>> pages) {
    connection().scan(pattern, pages);
  }

  /** The time on Redis's clock, estimated without a call. Scripts have the last word. */
  public Instant now() {
    return Instant.ofEpochMilli(clock.millisAt(System.nanoTime()));
  }

  /** Whether the keys of one call must share a hash slot. It is false until the handle connects. */
  public boolean enforcesSlots() {
    RedissonConnection connection = connector.ifReady();
    return connection != null && connection.features().enforcesSlots();
  }

  /** Whether calls are sent. Only a lazy handle that has not reached Redis yet refuses them. */
  public boolean hasConnected() {
    return connector.reasonToRefuse() == null;
  }

  /**
   * Runs the blocking calls that set a structure up, on this thread. On a handle that has not
   * connected yet they run when it does, in order and before any other call. They may then be
   * repeated, and a failure is logged.
   */
  public void whenConnected(Runnable setup) {
    connector.whenConnected(setup);
  }

  /** The longest that one call can take. */
  public Duration longestCall() {
    return runner.longestCall();
  }

  /**
   * Whether a reply has been arriving for a while, so that other calls may be waiting behind it.
   */
  public boolean isReceivingLargeReply() {
    return runner.isReceivingLargeReply();
  }

  public Duration timeout() {
    return options.timeout();
  }

  public ObjectMapper mapper() {
    return options.mapper();
  }

  public <T> JsonCodec<T> json(Type type) {
    return new JsonCodec<>(options.mapper(), type);
  }

  public MeterRegistry meters() {
    return options.meters();
  }

  public ObservationRegistry observations() {
    return options.observations();
  }

  public BackgroundThreads threads() {
    return threads;
  }

  public Subscriptions subscriptions() {
    return subscriptions;
  }

  /** What a module keeps once for each handle. The factory must not call this method. */
  public <T> T shared(Class<T> type, Function<DefaultKermes, T> factory) {
    return type.cast(shared.computeIfAbsent(type, unused -> factory.apply(this)));
  }

  /** For what a script cannot do, such as asking every node. Always pass it a codec. */
  public RedissonClient redisson() {
    return connection().client();
  }

  /**
   * Closes a worker or the like with the handle, latest first and while calls still work.
   *
   * @return what undoes this, for a resource that is closed earlier
   */
  public Runnable onClose(AutoCloseable resource) {
    return resources.add(() -> {}, resource);
  }

  /**
   * The same in two steps. The handle runs every resource's {@code stop}, which must not block,
   * before it closes any, so that all workers stop claiming at once and share one grace period.
   */
  public Runnable onClose(Runnable stop, AutoCloseable resource) {
    return resources.add(stop, resource);
  }

  @Override
  public void close() {
    if (closing.getAndSet(true)) {
      return;
    }
    resources.closeAll();
    runner.close();
    subscriptions.close();
    threads.close();
    connector.close();
  }

  RedissonConnection connection() {
    return connector.current();
  }

  void submit(PendingCall<?> call) {
    String notReady = connector.reasonToRefuse();
    if (notReady == null) {
      runner.submit(call);
    } else {
      runner.refuse(call, notReady);
    }
  }

  private void greetServer() {
    Duration patience = options.lazyConnect() ? LAZY_PATIENCE : longestCall();
    connection().setFeatures(probe.describe(patience));
    probe.ping(patience);
  }
}
