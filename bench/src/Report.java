import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Prints the results as a Markdown table, each row as soon as it is known. */
final class Report {
  private static final List<String> VERDICT = List.of("Ratio", "Goal", "Met");

  private Report() {}

  static void header(long seed) {
    System.out.printf("%,d rows, %d cores, seed %d. Medians in milliseconds; the ratio is Phoenix's best over hsql's best.%n%n",
        Rows.COUNT, Runtime.getRuntime().availableProcessors(), seed);
    List<String> columns = Stream.concat(Stream.of(Contender.values()).map(c -> c.title), VERDICT.stream()).toList();
    row("Work", columns);
    row("---", Collections.nCopies(columns.size(), "--:"));
  }

  static void result(String title, Map<Contender, Double> medians, double goal) {
    List<String> cells = new ArrayList<>();
    for (Contender contender : Contender.values()) {
      cells.add(medians.containsKey(contender) ? digits(medians.get(contender), RoundingMode.HALF_UP) : "");
    }
    double ratio = best(medians, true) / best(medians, false);
    cells.add(digits(ratio, RoundingMode.DOWN) + "x"); // a miss is never rounded up to its goal
    cells.add(goal == 0 ? "" : digits(goal, RoundingMode.HALF_UP) + "x");
    cells.add(goal == 0 ? "" : ratio >= goal ? "yes" : "**no**");
    row(title, cells);
  }

  static void failure(String title) {
    List<String> cells = new ArrayList<>(Collections.nCopies(Contender.values().length + VERDICT.size() - 1, ""));
    cells.add("**failed**");
    row(title, cells);
  }

  static void memory(String condition, long megabytes) {
    System.out.printf("%nThe gateway's peak resident memory while streaming all rows, %s: %d MB.%n", condition, megabytes);
  }

  private static double best(Map<Contender, Double> medians, boolean phoenix) {
    return medians.keySet().stream().filter(c -> c.isPhoenix() == phoenix).mapToDouble(medians::get).min().orElseThrow();
  }

  private static String digits(double value, RoundingMode rounding) {
    return BigDecimal.valueOf(value).round(new MathContext(3, rounding)).stripTrailingZeros().toPlainString();
  }

  private static void row(String title, List<String> cells) {
    System.out.println("| " + title + " | " + String.join(" | ", cells) + " |");
  }
}
