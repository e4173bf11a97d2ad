import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Draws the parameters of statements, uniformly over the table. */
final class Draw {
  /** Written keys lie below this. */
  static final long WRITTEN_KEYS = 1L << 40;

  private final SplittableRandom random;
  private final List<List<Object>> assumed = new ArrayList<>();
  private long written;

  Draw(long seed) {
    random = new SplittableRandom(seed);
    written = random.nextLong();
  }

  /** Returns a draw for another thread. */
  Draw split() {
    return new Draw(random.nextLong());
  }

  List<Object> keys(int count) {
    return Stream.<Object>generate(() -> random.nextLong(Rows.COUNT)).limit(count).toList();
  }

  List<Object> keyAfter(int rows) {
    return List.of(random.nextLong(rows, Rows.COUNT));
  }

  List<Object> range(int rows) {
    long first = random.nextLong(Rows.COUNT - rows + 1);
    return List.of(first, first + rows - 1);
  }

  List<Object> quantity() {
    return List.of(random.nextInt(Rows.QUANTITIES));
  }

  /** An odd multiplier scatters the keys over all regions, and repeats none. */
  List<Object> newRow() {
    return Rows.of(++written * 0x9E3779B97F4A7C15L & (WRITTEN_KEYS - 1));
  }

  /** Returns the key of a row that has to be written first; see {@link #takeAssumedRows}. */
  List<Object> writtenKey() {
    List<Object> row = newRow();
    assumed.add(row);
    return row.subList(0, 1);
  }

  List<List<Object>> takeAssumedRows() {
    List<List<Object>> rows = List.copyOf(assumed);
    assumed.clear();
    return rows;
  }
}
