import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Changes a table behind hsql's back. It takes the table and a loopback port, reads commands from that
 * port, a line each, and answers each with "ok" once it is done. Rows have a long key and a long in d:n.
 */
public class Outsider {
  static final byte[] FAMILY = Bytes.toBytes("d");
  static final byte[] N = Bytes.toBytes("n");

  static Connection hbase;
  static Admin admin;
  static TableName name;
  static Table table;

  public static void main(String[] args) throws Exception {
    name = TableName.valueOf(args[0]);
    try (Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), Integer.parseInt(args[1]))) {
      hbase = ConnectionFactory.createConnection(HBaseConfiguration.create());
      admin = hbase.getAdmin();
      table = hbase.getTable(name);
      BufferedReader commands = new BufferedReader(new InputStreamReader(socket.getInputStream()));
      PrintWriter answers = new PrintWriter(socket.getOutputStream(), true);
      for (String line; (line = commands.readLine()) != null; answers.println("ok")) {
        String[] words = (line + " 0 0 0").split(" ");
        run(words[0], Long.parseLong(words[1]), Long.parseLong(words[2]), Long.parseLong(words[3]));
      }
    }
    System.exit(0);
  }

  static void run(String verb, long id, long n, long millis) throws Exception {
    byte[] key = Bytes.toBytes(id);
    Put put = new Put(key).addColumn(FAMILY, N, Bytes.toBytes(n));
    String snapshot = name.getQualifierAsString() + "_" + id;
    switch (verb) {
      case "create" -> admin.createTable(
          TableDescriptorBuilder.newBuilder(name).setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY)).build(),
          new byte[][] {key});
      case "fill" -> fill(id);
      case "put" -> table.put(put);
      case "put-unlogged" -> table.put(put.setDurability(Durability.SKIP_WAL));
      case "put-living" -> table.put(put.setTTL(millis));
      case "put-aged" -> table.put(new Put(key).addColumn(FAMILY, N, System.currentTimeMillis() - millis, Bytes.toBytes(n)));
      case "delete" -> table.delete(new Delete(key));
      case "increment" -> table.incrementColumnValue(key, FAMILY, N, n);
      case "bulk-load" -> bulkLoad(key, n);
      case "family-ttl" -> admin.modifyColumnFamily(name, ColumnFamilyDescriptorBuilder.newBuilder(FAMILY).setTimeToLive((int) id).build());
      case "split" -> split(key);
      case "move" -> move(key);
      case "snapshot" -> admin.snapshot(snapshot, name);
      case "truncate" -> {
        admin.disableTable(name);
        admin.truncateTable(name, true);
      }
      case "restore" -> {
        admin.disableTable(name);
        admin.restoreSnapshot(snapshot, false);
        admin.enableTable(name);
      }
      case "drop-and-clone" -> {
        admin.disableTable(name);
        admin.deleteTable(name);
        admin.cloneSnapshot(snapshot, name);
      }
      case "drop" -> {
        admin.disableTable(name);
        admin.deleteTable(name);
        admin.deleteSnapshots(Pattern.compile(name.getQualifierAsString() + "_.*"));
      }
      case "grant" -> {
        admin.grant(right(Permission.newBuilder(name).withActions(Permission.Action.READ, Permission.Action.CREATE)), true);
        admin.grant(right(Permission.newBuilder(name).withFamily(FAMILY).withQualifier(Bytes.toBytes("other"))
            .withActions(Permission.Action.READ)), true);
      }
      case "revoke" -> admin.revoke(right(Permission.newBuilder(name).withActions(Permission.Action.READ)));
      default -> throw new IllegalArgumentException(verb);
    }
  }

  static UserPermission right(Permission.Builder permission) {
    return new UserPermission("reader", permission.build());
  }

  static void fill(long rows) throws Exception {
    List<Put> puts = new ArrayList<>();
    for (long id = 0; id < rows; id++) {
      puts.add(new Put(Bytes.toBytes(id)).addColumn(FAMILY, N, Bytes.toBytes(1L)));
    }
    table.put(puts);
  }

  static void bulkLoad(byte[] key, long n) throws Exception {
    java.nio.file.Path folder = Files.createTempDirectory("bulk");
    Path root = new Path(folder.toUri());
    try (HFile.Writer file = HFile.getWriterFactoryNoCache(hbase.getConfiguration())
        .withPath(root.getFileSystem(hbase.getConfiguration()), new Path(root, "d/cells"))
        .withFileContext(new HFileContextBuilder().build()).create()) {
      file.append(new KeyValue(key, FAMILY, N, System.currentTimeMillis(), Bytes.toBytes(n)));
    }
    BulkLoadHFiles.create(hbase.getConfiguration()).bulkLoad(name, root);
    root.getFileSystem(hbase.getConfiguration()).delete(root, true);
  }

  static HRegionLocation locate(byte[] key) throws Exception {
    try (RegionLocator locator = hbase.getRegionLocator(name)) {
      return locator.getRegionLocation(key, true);
    }
  }

  static void split(byte[] key) throws Exception {
    admin.splitRegionAsync(locate(key).getRegion().getRegionName(), key).get();
  }

  static void move(byte[] key) throws Exception {
    HRegionLocation from = locate(key);
    ServerName to = admin.getRegionServers().stream().filter(server -> !server.equals(from.getServerName())).findFirst().orElseThrow();
    admin.move(from.getRegion().getEncodedNameAsBytes(), to);
  }
}
