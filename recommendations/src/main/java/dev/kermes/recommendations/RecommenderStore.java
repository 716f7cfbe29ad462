package dev.kermes.recommendations;

import com.google.common.collect.Lists;
import dev.kermes.OutcomeUnknownException;
import dev.kermes.internal.Futures;
import dev.kermes.internal.ScriptCall;
import dev.kermes.internal.Structure;
import dev.kermes.internal.script.LuaScript;
import dev.kermes.internal.script.ScriptReply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A recommender's data in Redis, as a list of partitions. Each user belongs to one partition. An
 * item has counters in every partition, so reads of items add them up.
 */
record RecommenderStore(List<PartitionStore> all) {
  private static final LuaScript WITHDRAW_ITEM =
      LuaScript.load(RecommenderStore.class, "withdraw-item.lua");
  private static final LuaScript RESTORE_ITEM =
      LuaScript.load(RecommenderStore.class, "restore-item.lua");

  static RecommenderStore of(Structure structure) {
    RecommenderSettings settings = RecommenderSettings.parse(structure.settings());
    return new RecommenderStore(IntStream.range(0, settings.partitions())
        .mapToObj(i -> new PartitionStore(structure, i))
        .toList());
  }

  PartitionStore first() {
    return all.get(0);
  }

  PartitionStore holding(String user) {
    return all.size() == 1 ? first() : all.get(Math.floorMod(IdHasher.of(user), all.size()));
  }

  /** Every partition holds all withdrawn items, so that a query needs only its user's partition. */
  void withdraw(String item) {
    CompletableFuture<?>[] sent = all.stream()
        .map(partition -> partition.add(WITHDRAW_ITEM, 1, item))
        .toArray(CompletableFuture<?>[]::new);
    Futures.await(
        CompletableFuture.allOf(sent),
        first().kermes().longestCall(),
        (why, cause) -> new OutcomeUnknownException(
            first() + ": the item may or may not be withdrawn, because " + why
                + ". It is safe to withdraw it again.",
            cause));
  }

  void restore(String item) {
    askAll(partition -> partition.call(RESTORE_ITEM, item));
  }

  List<String> withdrawn(int offset, int limit) {
    ScriptReply page = first().readSortedSet("withdrawn", offset, limit).await();
    return IntStream.range(0, page.size() / 2)
        .mapToObj(i -> page.get(2 * i).asString())
        .toList();
  }

  /** Changes the stored settings of every partition. After a failure, it can be repeated. */
  void changeSettings(Map<String, String> changes) {
    all.forEach(
        each -> each.structure().change(stored -> RecommenderSettings.with(stored, changes)));
  }

  void delete() {
    // The recommender exists as long as its first partition does, so that one is deleted last.
    Lists.reverse(all).forEach(PartitionStore::delete);
    // A failover may have undone the earlier steps. Nothing lists a partition that is left over, so
    // an erasure would miss its users, and a new recommender of this name would inherit them.
    for (PartitionStore partition : all.subList(1, all.size())) {
      if (partition.structure().exists() && !first().structure().exists()) {
        partition.delete();
      }
    }
  }

  /** Makes a call on every partition at the same time, and waits for all replies. */
  List<ScriptReply> askAll(Function<PartitionStore, ScriptCall<ScriptReply>> call) {
    return all.size() == 1
        ? List.of(call.apply(first()).await())
        : ScriptCall.awaitAll(all.stream().map(call).map(ScriptCall::unordered).toList());
  }
}
