import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The rows that every table holds: an 8-byte key, five numbers and two strings. */
final class Rows {
  /** A cell's name, its type for hsql and in Phoenix's own layout, and for Phoenix's view. */
  record Column(String name, String type, String viewType) {}

  static final String FAMILY = "D";
  static final int QUANTITIES = 100;
  static final List<Column> CELLS = List.of(
      new Column("CATEGORY", "INTEGER", "UNSIGNED_INT"),
      new Column("CUSTOMER", "INTEGER", "UNSIGNED_INT"),
      new Column("QUANTITY", "INTEGER", "UNSIGNED_INT"),
      new Column("RELATED", "BIGINT", "UNSIGNED_LONG"),
      new Column("PRICE", "DOUBLE", "UNSIGNED_DOUBLE"),
      new Column("NAME", "VARCHAR(40)", "VARCHAR(40)"),
      new Column("NOTE", "VARCHAR(80)", "VARCHAR(80)"));

  /** The loaded keys are 0 to COUNT - 1. */
  static final int COUNT = Integer.getInteger("bench.rows", 0);

  private Rows() {}

  /** Returns the key and then the cells, which depend on nothing but the key and COUNT. */
  static List<Object> of(long key) {
    SplittableRandom random = new SplittableRandom(key);
    return List.of(
        key,
        random.nextInt(10),
        random.nextInt(COUNT / 10),
        random.nextInt(QUANTITIES),
        random.nextLong(COUNT),
        random.nextInt(10_000_000) / 100.0,
        "item-" + Long.toString(random.nextLong(1L << 40), 36),
        "shipped to dock " + Long.toHexString(random.nextLong()));
  }

  static String define(Function<Column, String> definition) {
    return CELLS.stream().map(definition).collect(Collectors.joining(", "));
  }
}
