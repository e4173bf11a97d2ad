import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The 22 queries, read from the generator's jar and respelled for MySQL and for Phoenix. */
final class TpchQueries {
  static final int COUNT = 22;

  private static final Pattern VIEW = Pattern.compile("CREATE OR REPLACE VIEW (\\w+) AS (.*?); (.*);");
  private static final Pattern DATE = Pattern.compile("(?i)DATE '([\\d-]+)'(?: ([+-]) INTERVAL '(\\d+)' (\\w+))?");
  private static final Pattern TABLE_LIST = Pattern.compile("FROM (\\w+(?: \\w+)?(?:, \\w+(?: \\w+)?)+)(?= WHERE (.*))");
  private static final Pattern EQUALITY = Pattern.compile("(\\w+\\.|[a-z]+_)\\w+key = (\\w+\\.|[a-z]+_)\\w+key");
  private static final List<String> LARGEST_FIRST =
      List.of("lineitem", "orders", "partsupp", "part", "customer", "supplier", "nation", "region");

  private TpchQueries() {}

  /** Query 15's view becomes a derived table, so that each query is one statement. */
  static String forMysql(int number) throws IOException {
    String sql;
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      sql = new String(text.readAllBytes(), StandardCharsets.UTF_8);
    }
    sql = sql.replaceAll("--.*", "").replaceAll("\\s+", " ").strip()
        .replaceAll("decimal '([\\d.]+)'", "$1").replaceAll("date\\(('[\\d-]+')\\)", "DATE $1");
    Matcher view = VIEW.matcher(sql);
    return view.matches() ? view.group(3).replaceAll("\\b" + view.group(1) + "\\b", "(" + view.group(2) + ") $0") : sql;
  }

  static String forPhoenix(int number) throws IOException {
    String sql = DATE.matcher(forMysql(number)).replaceAll(date -> "TO_DATE('" + fold(date) + "')")
        .replace("extract(YEAR FROM ", "YEAR(").replaceAll("\\bvalue\\b", "worth")
        .replace("count(o_orderkey) FROM", "count(o_orderkey) AS c_count FROM").replace(" (c_custkey, c_count)", "");
    return TABLE_LIST.matcher(sql).replaceAll(list -> "FROM " + joins(list.group(1), list.group(2)));
  }

  private static LocalDate fold(MatchResult date) {
    LocalDate day = LocalDate.parse(date.group(1));
    return date.group(2) == null ? day
        : day.plus(Long.parseLong(date.group(2) + date.group(3)), ChronoUnit.valueOf(date.group(4).toUpperCase(Locale.ROOT) + "S"));
  }

  /** Phoenix joins in the order written, by ON alone, and holds all tables but the first in memory. */
  private static String joins(String tableList, String where) {
    List<String> waiting = new ArrayList<>(List.of(tableList.split(", ")));
    waiting.sort(Comparator.comparing(table -> LARGEST_FIRST.indexOf(table.split(" ")[0])));
    StringBuilder from = new StringBuilder(waiting.get(0));
    List<String> joined = new ArrayList<>(List.of(prefix(waiting.remove(0))));
    while (!waiting.isEmpty()) {
      String next = waiting.stream().filter(table -> !on(prefix(table), joined, where).isEmpty()).findFirst().orElseThrow();
      from.append(" JOIN ").append(next).append(" ON ").append(String.join(" AND ", on(prefix(next), joined, where)));
      joined.add(prefix(next));
      waiting.remove(next);
    }
    return from.toString();
  }

  /** How a table's columns start: with its alias, or else with its initials. */
  private static String prefix(String table) {
    return table.contains(" ") ? table.split(" ")[1] + "." : table.equals("partsupp") ? "ps_" : table.charAt(0) + "_";
  }

  private static List<String> on(String prefix, List<String> joined, String where) {
    return EQUALITY.matcher(where).results()
        .filter(sides -> sides.group(1).equals(prefix) && joined.contains(sides.group(2))
            || sides.group(2).equals(prefix) && joined.contains(sides.group(1)))
        .map(MatchResult::group).distinct().toList();
  }
}
