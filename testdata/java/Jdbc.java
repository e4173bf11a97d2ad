import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.sql.*;
import java.time.*;
import java.util.*;

/** Uses a server as a JDBC program would. Arguments: a URL, then a driver option for each round. */
public class Jdbc {
  static final int ROWS = 2500;

  public static void main(String[] args) throws SQLException {
    for (String option : Arrays.copyOfRange(args, 1, args.length)) {
      System.out.println(option);
      try (Connection c = DriverManager.getConnection(args[0] + "&" + option);
          Statement s = c.createStatement()) {
        s.execute("""
            CREATE TABLE t (id BIGINT PRIMARY KEY AUTO_INCREMENT, ok BOOLEAN, n INT, big BIGINT UNSIGNED,
              f FLOAT, price DECIMAL(12,2), note TEXT, raw BLOB, day DATE, clock TIME, at DATETIME(6))""");
        insert(c);
        describe(c, "SELECT * FROM t WHERE id = ?");
        describe(c, "SELECT x.id AS k, n AS m, n < 0 AS low, 1 AS one FROM t x WHERE id = ?");
        readInParts(c);
        listKey(c);
        s.execute("DROP TABLE t");
      }
    }
  }

  static void insert(Connection c) throws SQLException {
    String sql = "INSERT INTO t (ok, n, big, f, price, note, raw, day, clock, at) VALUES (?,?,?,?,?,?,?,?,?,?)";
    c.setAutoCommit(false);
    try (PreparedStatement p = c.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS)) {
      for (int i = 1; i <= ROWS; i++) {
        Object[] values = {true, -i, new BigDecimal("18446744073709551615"), 1.5f, new BigDecimal("-0.10"), "it's é\\😀", null,
            LocalDate.of(2024, 2, 29), LocalTime.of(1, 2, 3), LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1000)};
        for (int at = 0; at < values.length; at++) {
          p.setObject(at + 1, values[at]);
        }
        p.setBinaryStream(7, new ByteArrayInputStream(new byte[] {0, -1, 39}));
        p.addBatch();
      }
      p.executeBatch();
      System.out.println("generated " + count(p.getGeneratedKeys()));
    }
    c.commit();
    c.setAutoCommit(true);
  }

  static void describe(Connection c, String sql) throws SQLException {
    try (PreparedStatement p = c.prepareStatement(sql)) {
      p.setLong(1, 2);
      ResultSet r = p.executeQuery();
      ResultSetMetaData m = r.getMetaData();
      r.next();
      for (int i = 1; i <= m.getColumnCount(); i++) {
        Object v = r.getObject(i);
        System.out.printf("%s %s.%s %s(%d) %s %s%n", m.getColumnLabel(i), m.getTableName(i), m.getColumnName(i),
            m.getColumnTypeName(i), m.getPrecision(i), v.getClass().getSimpleName(),
            v instanceof byte[] bytes ? Arrays.toString(bytes) : v);
      }
    }
  }

  /** With useCursorFetch, the statements inside the loop run while the cursor is open. */
  static void readInParts(Connection c) throws SQLException {
    try (PreparedStatement all = c.prepareStatement("SELECT id FROM t ORDER BY id");
        PreparedStatement other = c.prepareStatement("SELECT id FROM t WHERE id > ? ORDER BY id DESC")) {
      all.setFetchSize(ROWS / 10);
      other.setFetchSize(7);
      long rows = 0;
      for (ResultSet r = all.executeQuery(); r.next() && r.getLong(1) == rows + 1; rows++) {
        if (rows % 500 == 0) {
          other.setLong(1, rows);
          other.executeQuery().next(); // leaves the rest unread
        }
      }
      System.out.println("in order " + rows);
    }
    try (Statement s = c.createStatement()) {
      s.setFetchSize(Integer.MIN_VALUE);
      System.out.println("streamed " + count(s.executeQuery("SELECT id FROM t")));
    }
  }

  static void listKey(Connection c) throws SQLException {
    DatabaseMetaData d = c.getMetaData();
    for (ResultSet r = d.getPrimaryKeys(c.getCatalog(), null, "t"); r.next(); ) {
      System.out.println("key " + r.getString("COLUMN_NAME") + " of " + count(d.getColumns(c.getCatalog(), null, "t", "%")));
    }
  }

  static int count(ResultSet r) throws SQLException {
    int rows = 0;
    while (r.next()) {
      rows++;
    }
    return rows;
  }
}
