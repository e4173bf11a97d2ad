import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;

/** One JDBC connection, used in the way that suits its driver best. */
final class Session implements AutoCloseable {
  /** A statement with its parameters chosen: all that is timed. */
  interface Call {
    Answer run() throws Exception;
  }

  private final Connection connection;
  private final boolean phoenix;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Session(String url) throws SQLException {
    connection = DriverManager.getConnection(url);
    connection.setAutoCommit(true);
    phoenix = url.startsWith("jdbc:phoenix");
  }

  /** Connects to a server that is starting. */
  static Session await(String url, Process server, Path log) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plusSeconds(60);
    while (true) {
      try {
        return new Session(url);
      } catch (SQLException notYet) {
        if (!server.isAlive() || Instant.now().isAfter(deadline)) {
          throw new IOException("cannot connect: " + notYet + "\n" + Files.readString(log), notYet);
        }
        Thread.sleep(50);
      }
    }
  }

  /** Returns each row as text. A limit of 0 seconds is none. */
  List<String> sortedRows(String sql, int seconds) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(seconds);
      ResultSet result = statement.executeQuery(sql);
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= width; i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
    }
    Collections.sort(rows);
    return rows;
  }

  /** Reads and drops a query's rows. If it is told to stop before the last, the session is of no more use. */
  void readUntil(String sql, BooleanSupplier stop) throws SQLException {
    ResultSet result = statement(sql).executeQuery();
    while (result.next()) {
      if (stop.getAsBoolean() && !phoenix) {
        abort(); // Connector/J would read the rest
        return;
      } else if (stop.getAsBoolean()) {
        break;
      }
    }
    result.close();
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  Answer query(String sql) throws Exception {
    return prepare(sql, List.of(List.of())).run();
  }

  /** The batch has a list of parameters for each execution. */
  Call prepare(String sql, List<List<Object>> batch) throws SQLException {
    PreparedStatement statement = statement(sql);
    if (sql.startsWith("SELECT")) {
      boolean ordered = sql.contains("ORDER BY");
      return () -> {
        bind(statement, batch.get(0));
        try (ResultSet result = statement.executeQuery()) {
          return Answer.read(result, ordered);
        }
      };
    }
    return () -> {
      write(statement, batch);
      return Answer.NONE;
    };
  }

  private PreparedStatement statement(String sql) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      if (!phoenix && sql.startsWith("SELECT")) {
        statement.setFetchSize(Integer.MIN_VALUE); // how Connector/J is told to stream
      }
      prepared.put(sql, statement);
    }
    return statement;
  }

  private void write(PreparedStatement statement, List<List<Object>> batch) throws SQLException {
    if (batch.size() == 1) {
      bind(statement, batch.get(0));
      statement.executeUpdate();
      return;
    }
    for (List<Object> parameters : batch) {
      bind(statement, parameters);
      statement.addBatch();
    }
    if (phoenix) { // it gathers rows until a commit; Connector/J joins them into one statement
      connection.setAutoCommit(false);
      statement.executeBatch();
      connection.commit();
      connection.setAutoCommit(true);
    } else {
      statement.executeBatch();
    }
  }

  private static void bind(PreparedStatement statement, List<Object> parameters) throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameters.get(i));
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  /** Closes without a word to the server, which may have failed. */
  void abort() throws SQLException {
    connection.abort(Runnable::run);
  }
}
