import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
