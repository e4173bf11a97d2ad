import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;

/** A result's size and a digest of all its values, to compare results without holding them. */
record Answer(long rows, long digest) {
  static final Answer NONE = new Answer(0, 0);

  private enum Getter { STRING, DOUBLE, LONG }

  /** Reads every value, as an application would. The order of rows counts only if ordered. */
  static Answer read(ResultSet result, boolean ordered) throws SQLException {
    Getter[] getters = getters(result.getMetaData());
    long rows = 0;
    long digest = 0;
    while (result.next()) {
      long row = ordered ? rows : 0;
      for (int i = 1; i <= getters.length; i++) {
        // All numbers go through double, since the systems give SUM different types.
        long value = switch (getters[i - 1]) {
          case STRING -> String.valueOf(result.getString(i)).hashCode();
          case DOUBLE -> Double.doubleToLongBits(result.getDouble(i));
          case LONG -> Double.doubleToLongBits(result.getLong(i));
        };
        row = mix(row + (result.wasNull() ? -1 : value));
      }
      digest += row;
      rows++;
    }
    return new Answer(rows, digest);
  }

  private static Getter[] getters(ResultSetMetaData columns) throws SQLException {
    Getter[] getters = new Getter[columns.getColumnCount()];
    for (int i = 0; i < getters.length; i++) {
      getters[i] = switch (columns.getColumnType(i + 1)) {
        case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR -> Getter.STRING;
        case Types.DOUBLE, Types.DECIMAL -> Getter.DOUBLE;
        default -> Getter.LONG;
      };
    }
    return getters;
  }

  private static long mix(long bits) {
    long product = (bits ^ bits >>> 32) * 0x9E3779B97F4A7C15L;
    return (product ^ product >>> 29) + 1;
  }
}
