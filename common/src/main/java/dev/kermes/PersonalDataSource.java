package dev.kermes;

import java.util.Map;
import java.util.function.BiConsumer;

/**
 * One place that holds data about users, and its part in {@link PersonalData}. Each module has one,
 * which {@link java.util.ServiceLoader} finds. Add the application's own with
 * {@link PersonalData#including}.
 */
public interface PersonalDataSource {

  /** The field of the export that holds this source's records, such as {@code chat}. */
  String name();

  /**
   * Gives each record about the user to {@code records}, on the calling thread. A record comes with
   * its kind, such as {@code message}, and must be a value that Jackson writes as a JSON object.
   */
  void export(Kermes kermes, String user, BiConsumer<String, Object> records);

  /**
   * Erases the user. After a failure, another call must finish the work. One erasure calls it again
   * if Redis has failed over meanwhile.
   *
   * @return how many things of each kind this call erased
   */
  Map<String, Long> erase(Kermes kermes, String user);
}
