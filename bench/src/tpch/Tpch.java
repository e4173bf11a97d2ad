import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Times TPC-H's queries, and checks hsql's answers against MySQL's. */
final class Tpch {
  static final String NAME = "tpch";
  static final String TITLE = "TPC-H's 22 queries";

  private static final int PHOENIX_SECONDS = 15;
  private static final int HSQL_SECONDS = 120;
  private static final int REPEATS = 3;

  /** hsql's milliseconds for one query. */
  private record Times(double first, double repeated) {}

  private final Systems systems;
  /** Each query's rows, from MySQL. */
  private final List<List<String>> answers = new ArrayList<>();

  Tpch(Systems systems) {
    this.systems = systems;
  }

  /** Returns whether hsql gave all the answers. */
  boolean run(Path cluster, Path scratch) throws Exception {
    System.err.println("Asking MySQL for TPC-H's answers");
    try (Mysql mysql = new Mysql(scratch)) {
      TpchTables.load(mysql.session);
      for (int query = 1; query <= TpchQueries.COUNT; query++) {
        answers.add(mysql.session.sortedRows(TpchQueries.forMysql(query), 0));
      }
    }
    try (Tables tables = new Tables(systems)) {
      new TpchTables(systems, tables).prepare(cluster.resolve("loaded-tpch"));
    }
    // hsql goes first, as a query that Phoenix has given up on keeps HBase busy.
    List<Times> hsql = new ArrayList<>();
    for (int query = 1; query <= TpchQueries.COUNT; query++) {
      hsql.add(onHsql(query));
    }
    report(hsql);
    return !hsql.contains(null);
  }

  /** Returns null if hsql fails. */
  private Times onHsql(int query) throws Exception {
    systems.coolGateway(Contender.HSQL_TEXT, "SELECT * FROM region WHERE r_regionkey = 0");
    List<Double> millis = new ArrayList<>();
    String sql = TpchQueries.forMysql(query);
    try {
      for (int run = 0; run <= REPEATS; run++) {
        long start = System.nanoTime();
        List<String> rows = systems.session(Contender.HSQL_TEXT).sortedRows(sql, HSQL_SECONDS);
        millis.add((System.nanoTime() - start) / 1e6);
        if (!rows.equals(answers.get(query - 1))) {
          throw new SQLException("the answer is not MySQL's: " + rows.stream().limit(3).toList()
              + " against " + answers.get(query - 1).stream().limit(3).toList());
        }
      }
    } catch (SQLException failure) {
      System.err.println("TPC-H " + query + ": " + failure + "\nThe gateway's log:\n" + systems.gateway.log());
      return null;
    }
    return new Times(millis.get(0), Race.median(millis.subList(1, millis.size())));
  }

  /** Returns the better of two runs, or NaN if Phoenix refuses the query, runs out of time or miscounts its rows. */
  private double onPhoenix(int query) throws Exception {
    double best = Double.POSITIVE_INFINITY;
    String sql = TpchQueries.forPhoenix(query);
    try {
      for (int run = 0; run < 2; run++) {
        long start = System.nanoTime();
        int rows = systems.session(Contender.PHOENIX_TABLE).sortedRows(sql, PHOENIX_SECONDS).size();
        best = Math.min(best, (System.nanoTime() - start) / 1e6);
        if (rows != answers.get(query - 1).size()) {
          throw new SQLException(rows + " rows in place of " + answers.get(query - 1).size());
        }
      }
    } catch (SQLException | RuntimeException failure) {
      System.err.println("TPC-H " + query + " on Phoenix: " + failure.toString().lines().findFirst().orElseThrow());
      return Double.NaN;
    }
    return best;
  }

  private void report(List<Times> hsql) throws Exception {
    System.out.printf("%nTPC-H at scale %s, in milliseconds. Phoenix has no time where it failed or took over %d s.%n%n",
        TpchTables.SCALE, PHOENIX_SECONDS);
    Report.columns("Query", List.of("Phoenix", "hsql, first run", "hsql, repeated", "Ratio, first run", "Ratio, repeated"));
    double phoenixTotal = 0;
    Times total = new Times(0, 0);
    int compared = 0;
    for (int query = 1; query <= TpchQueries.COUNT; query++) {
      Times times = hsql.get(query - 1);
      if (times == null) {
        Report.row("Q" + query, List.of("", "**failed**", "", "", ""));
        continue;
      }
      double phoenix = onPhoenix(query);
      row("Q" + query, phoenix, times);
      if (!Double.isNaN(phoenix)) {
        compared++;
        phoenixTotal += phoenix;
        total = new Times(total.first + times.first, total.repeated + times.repeated);
      }
    }
    row("The " + compared + " that both run (goals: 2x and 20x)", phoenixTotal, total);
  }

  private static void row(String title, double phoenix, Times hsql) {
    Report.row(title, List.of(Report.figure(phoenix), Report.figure(hsql.first), Report.figure(hsql.repeated),
        Report.ratio(phoenix / hsql.first), Report.ratio(phoenix / hsql.repeated)));
  }
}
