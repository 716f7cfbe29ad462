package dev.kermes.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest extends CacheFixture {
  @TempDir
  Path folder;

  private Connection connection;
  private Cache<String, String> cache;
  private Cache<String, String> outside;

  @BeforeEach
  void createDatabase() throws SQLException {
    connection = open();
    execute("PRAGMA journal_mode = WAL");
    execute("CREATE TABLE things AS SELECT 'a' AS id, 'old' AS title UNION SELECT 'b', 'other'");
    connection.setAutoCommit(false);
    cache = cache()
        .tags(List::of)
        .nearCache(10)
        .loader(id -> select(connection, id))
        .build();
    outside = cache()
        .tags(List::of)
        .loader(id -> {
          try (Connection other = open()) {
            return select(other, id);
          }
        })
        .build();
  }

  @AfterEach
  void closeDatabase() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"put", "write", "invalidate", "tag", "all"})
  void changeIsSeenInsideAtOnceAndOutsideAfterTheCommit(String how) throws SQLException {
    Cache<String, String> parents = patient(kermes(), "parents", String.class)
        .loader(id -> cache.get(id).orElseThrow())
        .build();
    assertThat(parents.get("a")).contains("old");

    try (CacheTransaction transaction = CacheTransaction.begin()) {
      update("new");
      switch (how) {
        case "put" -> cache.put("a", "new");
        case "write" -> cache.write("a", () -> "new");
        case "invalidate" -> cache.invalidate("a");
        case "tag" -> cache.invalidateTag("a");
        default -> cache.invalidateAll();
      }
      assertThat(cache.get("a")).contains("new");
      assertThat(parents.get("a")).contains("new");
      assertThat(readOutside("a")).isEqualTo(new Cached<>(Optional.of("old"), Cached.Source.REDIS));
      transaction.commit(connection);
    }

    assertThat(outside.fetch("a").isHit()).isEqualTo(how.equals("put") || how.equals("write"));
    assertThat(outside.get("a")).contains("new");
    assertThat(parents.get("a")).contains("new");
  }

  @Test
  void rollbackDropsWritesAndLoads() throws SQLException {
    outside.get("b");
    try (CacheTransaction unused = CacheTransaction.begin()) {
      update("uncommitted");
      assertThat(cache.get("a")).contains("uncommitted");
      cache.put("b", "uncommitted");
      cache.invalidateAll();
      connection.rollback();
    }

    assertThat(outside.getIfPresent("b")).contains("other");
    assertThat(outside.get("a")).contains("old");
  }

  @Test
  void loadIsReusedInsideAndCachedAfterTheCommit() throws SQLException {
    try (CacheTransaction transaction = CacheTransaction.begin()) {
      update("new");
      cache.get("a");
      cache.get("a");
      assertThat(inBackground(() -> outside.getIfPresent("a")).join()).isEmpty();
      transaction.commit(answeringIsolation(() -> Connection.TRANSACTION_READ_COMMITTED));
    }

    assertThat(outside.getIfPresent("a")).contains("new");
    assertThat(cache.stats().loads()).isEqualTo(1);
  }

  @Test
  void loadFromAnOldSnapshotIsNeverCached() throws SQLException {
    try (CacheTransaction transaction = CacheTransaction.begin();
        Connection other = open();
        PreparedStatement update = other.prepareStatement("UPDATE things SET title = 'new'")) {
      select(connection, "b");
      update.execute();
      CompletableFuture.runAsync(() -> outside.invalidate("a")).join();
      assertThat(cache.get("a")).contains("old");
      transaction.commit(connection);
    }

    assertThat(outside.get("a")).contains("new");
  }

  @Test
  void noOldRowGetsInAroundTheCommit() throws SQLException {
    try (CacheTransaction transaction = CacheTransaction.begin()) {
      update("new");
      cache.invalidate("a");
      transaction.beforeCommit(connection);
      assertThat(readOutside("a").value()).contains("old");
      connection.commit();

      // As if the process had died here.
      assertThat(readOutside("a").value()).contains("new");
    }
  }

  @Test
  void doubtfulValuesBecomeInvalidations() throws SQLException {
    try (CacheTransaction transaction = CacheTransaction.begin()) {
      cache.put("a", "undone");
      transaction.rolledBackToSavepoint();
      assertThat(cache.get("a")).contains("old");
      cache.put("b", "aborted");
      transaction.commit(answeringIsolation(() -> {
        throw new SQLException("current transaction is aborted");
      }));
    }

    assertThat(outside.getAll(List.of("a", "b")).values()).containsExactly("old", "other");
  }

  @Test
  void suspendedTransactionLetsAnotherRun() throws SQLException {
    try (CacheTransaction outer = CacheTransaction.begin()) {
      cache.put("a", "outer");
      assertThatThrownBy(CacheTransaction::begin).isInstanceOf(IllegalStateException.class);
      outer.suspend();
      try (CacheTransaction inner = CacheTransaction.begin()) {
        assertThat(cache.getIfPresent("a")).isEmpty();
        cache.put("b", "inner");
        inner.commit(connection);
      }
      outer.resume();
      assertThat(cache.get("a")).contains("outer");
    }

    assertThat(outside.getAll(List.of("a", "b")).values()).containsExactly("old", "inner");
  }

  private Cached<String> readOutside(String id) {
    return inBackground(() -> outside.fetch(id)).join();
  }

  /** SQLite is always SERIALIZABLE, so other databases' answers are put in its mouth. */
  private Connection answeringIsolation(Callable<Integer> answer) {
    return Reflection.newProxy(
        Connection.class, (proxy, method, arguments) -> switch (method.getName()) {
          case "getTransactionIsolation" -> answer.call();
          case "unwrap" -> proxy;
          default -> method.invoke(connection, arguments);
        });
  }

  private Connection open() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("things.db"));
  }

  private void update(String title) throws SQLException {
    execute("UPDATE things SET title = '" + title + "' WHERE id = 'a'");
  }

  private void execute(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.execute();
    }
  }

  private static String select(Connection from, String id) throws SQLException {
    try (PreparedStatement query = from.prepareStatement("SELECT title FROM things WHERE id = ?")) {
      query.setString(1, id);
      try (ResultSet rows = query.executeQuery()) {
        return rows.next() ? rows.getString(1) : null;
      }
    }
  }
}
