package dev.kermes.internal.redisson;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.NodeType;
import org.redisson.api.RedissonClient;
import org.redisson.api.redisnode.RedisNode;
import org.redisson.api.redisnode.RedisNodeAsync;
import org.redisson.api.redisnode.RedisNodes;
import org.redisson.client.RedisClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.client.protocol.RedisCommand;
import org.redisson.client.protocol.RedisCommands;
import org.redisson.cluster.ClusterNodeInfo;
import org.redisson.config.Config;
import org.redisson.connection.ConnectionManager;
import org.redisson.connection.MasterSlaveEntry;
import org.redisson.connection.SentinelConnectionManager;
import org.redisson.misc.RedisURI;

/**
 * Finds every Redis node behind a client, and sends {@code INFO} to single nodes.
 *
 * <p>A client that reads only from primaries does not know the replicas, and a primary's
 * {@code INFO} leaves out replicas that are down. So the list of replicas comes from the cluster's
 * nodes or from the sentinels.
 */
public final class NodeInfoReader {
  /** Each cluster node or sentinel knows every replica. Several are asked in case some are down. */
  private static final int NODES_TO_ASK = 3;

  /**
   * A Redis server.
   *
   * @param info sends {@code INFO} each time it is called. The caller must set a timeout.
   */
  public record Node(String address, Supplier<CompletionStage<Map<String, String>>> info) {}

  private final Redisson client;
  private final ConnectionManager connections;
  private final Duration timeout;

  private NodeInfoReader(Redisson client, Duration timeout) {
    this.client = client;
    this.connections = client.getCommandExecutor().getConnectionManager();
    this.timeout = timeout;
  }

  /**
   * Returns the nodes, sorted by address. If the list of replicas does not arrive within the
   * timeout, the nodes that were asked for it are returned in their place.
   */
  public static List<Node> findNodes(RedissonClient client, Duration timeout) {
    List<Node> nodes = new ArrayList<>(findPrimaries(client));
    nodes.addAll(new NodeInfoReader((Redisson) client, timeout).replicas());
    return sortedByAddress(nodes);
  }

  /** Returns the primaries, sorted by address. They are read through the client's pools. */
  public static List<Node> findPrimaries(RedissonClient client) {
    return sortedByAddress(
        primaries(client).stream().map(NodeInfoReader::pooled).toList());
  }

  /** Of two nodes with one address, the first is kept. */
  private static List<Node> sortedByAddress(List<Node> nodes) {
    Map<String, Node> byAddress = new TreeMap<>();
    nodes.forEach(node -> byAddress.putIfAbsent(node.address(), node));
    return List.copyOf(byAddress.values());
  }

  private static Collection<? extends RedisNode> primaries(RedissonClient client) {
    Config config = client.getConfig();
    if (config.isSingleConfig()) {
      return List.of(client.getRedisNodes(RedisNodes.SINGLE).getInstance());
    } else if (config.isClusterConfig()) {
      return client.getRedisNodes(RedisNodes.CLUSTER).getMasters();
    } else if (config.isSentinelConfig()) {
      return List.of(client.getRedisNodes(RedisNodes.SENTINEL_MASTER_SLAVE).getMaster());
    }
    return List.of(client.getRedisNodes(RedisNodes.MASTER_SLAVE).getMaster());
  }

  private List<Node> replicas() {
    Config config = client.getConfig();
    if (config.isSingleConfig()) {
      return List.of();
    } else if (config.isClusterConfig()) {
      return askForReplicas(
          connections.getEntrySet().stream().map(MasterSlaveEntry::getClient).toList(),
          this::askClusterNode);
    } else if (connections instanceof SentinelConnectionManager group) {
      return askForReplicas(group.getSentinels(), this::askSentinel);
    }
    return client.getRedisNodes(RedisNodes.MASTER_SLAVE).getSlaves().stream()
        .map(NodeInfoReader::pooled)
        .toList();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // If one node fails, another one may answer.
  private List<Node> askForReplicas(
      Collection<RedisClient> sources, Function<RedisClient, CompletionStage<List<Node>>> ask) {
    List<RedisClient> asked = sources.stream().limit(NODES_TO_ASK).toList();
    CompletableFuture<List<Node>> firstAnswer = new CompletableFuture<>();
    asked.forEach(source -> ask.apply(source).thenAccept(firstAnswer::complete));
    List<Node> ifNoneAnswers = asked.stream().map(NodeInfoReader::unpooled).toList();
    return firstAnswer
        .completeOnTimeout(ifNoneAnswers, timeout.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  /**
   * Lists all nodes without a slot: replicas, failed primaries that were replaced, and new ones.
   */
  private CompletionStage<List<Node>> askClusterNode(RedisClient source) {
    return sendOnNewConnection(source, RedisCommands.REDIS_CLUSTER_NODES)
        .thenApply(nodes -> nodes.stream()
            .filter(node -> node.getSlotRanges().isEmpty() && node.getAddress() != null)
            .filter(node -> !node.containsFlag(ClusterNodeInfo.Flag.HANDSHAKE))
            .map(node -> reportedBy(
                source,
                requireNonNullElse(node.getHostName(), node.getAddress().getHost()),
                String.valueOf(node.getAddress().getPort()),
                source.getConfig().getSslHostname()))
            .toList());
  }

  private CompletionStage<List<Node>> askSentinel(RedisClient sentinel) {
    String primary = client.getConfig().useSentinelServers().getMasterName();
    return sendOnNewConnection(sentinel, RedisCommands.SENTINEL_SLAVES, primary)
        .thenApply(replicas -> replicas.stream()
            .map(replica -> reportedBy(sentinel, replica.get("ip"), replica.get("port"), null))
            .toList());
  }

  /** The node is reached as after a failover: with the client's TLS, credentials and NAT mapper. */
  private Node reportedBy(
      RedisClient source,
      @Nullable String host,
      @Nullable String port,
      @Nullable String tlsHostname) {
    String scheme = source.getConfig().getAddress().getScheme();
    RedisURI address = client.getServiceManager().toURI(scheme, host, port);
    return unpooled(connections.createClient(NodeType.MASTER, address, tlsHostname));
  }

  /** Uses the client's pool, which works even when the node refuses new connections. */
  private static Node pooled(RedisNode redis) {
    InetSocketAddress address = redis.getAddr();
    return new Node(
        HostAndPort.fromParts(address.getHostString(), address.getPort()).toString(),
        () -> ((RedisNodeAsync) redis).infoAsync(RedisNode.InfoSection.DEFAULT));
  }

  /** For a node that the client keeps no connection to. */
  private static Node unpooled(RedisClient redis) {
    RedisURI address = redis.getConfig().getAddress();
    return new Node(
        HostAndPort.fromParts(address.getHost(), address.getPort()).toString(),
        () -> sendOnNewConnection(redis, RedisCommands.INFO_DEFAULT));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the connection to close.
  private static <T> CompletionStage<T> sendOnNewConnection(
      RedisClient redis, RedisCommand<T> command, Object... arguments) {
    return redis
        .connectAsync()
        .thenCompose(connection -> connection
            .<T, T>async(StringCodec.INSTANCE, command, arguments)
            .whenComplete((reply, failure) -> connection.closeAsync()));
  }
}
