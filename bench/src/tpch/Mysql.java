import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A MySQL server on loopback, in a folder of its own. It gives the answers that hsql's are checked against. */
final class Mysql implements AutoCloseable {
  final Session session;
  private final Process process;

  Mysql(Path scratch) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(scratch, "mysql");
    Path log = folder.resolve("log");
    String password = UUID.randomUUID().toString();
    Path setUp = Files.writeString(folder.resolve("init.sql"), "ALTER USER root@localhost IDENTIFIED BY '" + password + "';\n");
    int port = Gateway.freePort();
    List<String> server = List.of(System.getProperty("bench.mysqld"), "--no-defaults", "--user=" + System.getProperty("user.name"),
        "--datadir=" + folder.resolve("data"), "--socket=" + folder.resolve("socket"), "--log-error=" + log,
        "--bind-address=127.0.0.1", "--port=" + port, "--mysqlx=OFF", "--secure-file-priv=NULL", "--skip-log-bin",
        "--collation-server=utf8mb4_0900_bin", "--innodb-flush-log-at-trx-commit=0", "--innodb-buffer-pool-size=512M");
    if (start(server, "--initialize-insecure").waitFor() != 0) {
      throw new IOException("cannot set MySQL up:\n" + Files.readString(log));
    }
    process = start(server, "--init-file=" + setUp);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    session = Session.await("jdbc:mysql://127.0.0.1:" + port + "/tpch?user=root&password=" + password
        + "&createDatabaseIfNotExist=true&rewriteBatchedStatements=true&sslMode=DISABLED&allowPublicKeyRetrieval=true", process, log);
  }

  private static Process start(List<String> server, String option) throws IOException {
    return new ProcessBuilder(Stream.concat(server.stream(), Stream.of(option)).toList()).inheritIO().start();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
