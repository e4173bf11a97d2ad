import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Loads TPC-H's tables. Both systems on HBase get a cell for each column, and four regions if the table is large. */
final class TpchTables {
  static final double SCALE = Double.parseDouble(System.getProperty("bench.scale"));
  private static final int BATCH = 1000;

  private final Tables tables;
  private final Session hsql;
  private final Session phoenix;

  TpchTables(Systems systems, Tables tables) throws Exception {
    this.tables = tables;
    hsql = systems.session(Contender.HSQL_TEXT);
    phoenix = systems.session(Contender.PHOENIX_TABLE);
  }

  /** Loads HBase, unless the receipt says that an earlier run has, and brings the rows into the block cache. */
  void prepare(Path receipt) throws Exception {
    if (Files.notExists(receipt) || !Files.readString(receipt).equals("scale " + SCALE)) {
      System.err.println("Loading TPC-H at scale " + SCALE);
      Files.deleteIfExists(receipt);
      for (TpchTable<?> table : TpchTable.getTables()) {
        load(table);
      }
      tables.settle(hbaseNames());
      Files.writeString(receipt, "scale " + SCALE);
    }
    for (String name : hbaseNames()) {
      tables.readAll(name);
    }
  }

  /** hsql's HBase tables have the lower-case names, and Phoenix's the upper-case ones. */
  private static List<String> hbaseNames() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName)
        .flatMap(name -> List.of(name, name.toUpperCase(Locale.ROOT)).stream()).toList();
  }

  private void load(TpchTable<?> table) throws Exception {
    String name = table.getTableName();
    long keys = (long) (SCALE * switch (name) {
      case "lineitem", "orders" -> 6_000_000;
      case "partsupp" -> 200_000;
      default -> 0;
    });
    tables.createPlain(name, keys);
    hsql.execute("CREATE OR REPLACE MAPPING %s ON '%s' (%s)".formatted(name, name, table.getColumns().stream()
        .map(column -> define(column) + (key(table).contains(column.getColumnName())
            ? " KEY" : " FROM '%s:%s'".formatted(Rows.FAMILY, column.getSimplifiedColumnName())))
        .collect(Collectors.joining(", "))));
    insert(hsql, "REPLACE", table, false);
    tables.createPhoenix(name.toUpperCase(Locale.ROOT), define(table), keys);
    insert(phoenix, "UPSERT", table, true);
  }

  /** The indexes keep MySQL's correlated subqueries short. Its times are not reported. */
  static void load(Session mysql) throws Exception {
    for (TpchTable<?> table : TpchTable.getTables()) {
      mysql.execute("CREATE TABLE %s (%s)".formatted(table.getTableName(), define(table)));
      insert(mysql, "INSERT", table, false);
    }
    mysql.execute("CREATE INDEX by_part ON lineitem (l_partkey, l_suppkey)");
    mysql.execute("CREATE INDEX by_customer ON orders (o_custkey)");
    mysql.execute("ANALYZE TABLE lineitem, orders, partsupp, part, customer, supplier, nation, region");
  }

  private static List<String> key(TpchTable<?> table) {
    return switch (table.getTableName()) {
      case "lineitem" -> List.of("l_orderkey", "l_linenumber");
      case "partsupp" -> List.of("ps_partkey", "ps_suppkey");
      default -> List.of(table.getColumns().get(0).getColumnName());
    };
  }

  private static String define(TpchTable<?> table) {
    List<String> key = key(table);
    return table.getColumns().stream().map(column -> define(column) + (key.contains(column.getColumnName()) ? " NOT NULL" : ""))
        .collect(Collectors.joining(", ")) + ", CONSTRAINT pk PRIMARY KEY (" + String.join(", ", key) + ")";
  }

  private static String define(TpchColumn<?> column) {
    return column.getColumnName() + " " + switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15,2)";
      case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
    };
  }

  private static <E extends TpchEntity> void insert(Session session, String verb, TpchTable<E> table, boolean phoenix) throws Exception {
    String sql = "%s INTO %s VALUES (?%s)".formatted(verb, table.getTableName(), ", ?".repeat(table.getColumns().size() - 1));
    List<List<Object>> batch = new ArrayList<>();
    for (E row : table.createGenerator(SCALE, 1, 1)) {
      if (batch.size() == BATCH) {
        session.prepare(sql, batch).run();
        batch.clear();
      }
      batch.add(table.getColumns().stream().map(column -> value(column, row, phoenix)).toList());
    }
    session.prepare(sql, batch).run();
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row, boolean phoenix) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(row);
      case INTEGER -> column.getInteger(row);
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
      case VARCHAR -> column.getString(row);
      case DATE -> {
        LocalDate day = LocalDate.ofEpochDay(column.getDate(row));
        yield phoenix ? new java.sql.Date(day.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli()) : day;
      }
    };
  }
}
