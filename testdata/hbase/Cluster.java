import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * ZooKeeper, a master and region servers in one process, each on a loopback port that the system
 * picks. Arguments: folder, number of region servers, owner's process id or 0, then SETTING=VALUE.
 */
public class Cluster {
  static final String ZOOKEEPER_PORT = "hbase.zookeeper.property.clientPort";

  static final String SETTINGS = """
      hbase.cluster.distributed=false
      hbase.zookeeper.quorum=127.0.0.1

      hbase.localcluster.assign.random.ports=true
      hbase.master.hostname=localhost
      hbase.master.info.port=-1
      hbase.master.start.timeout.localHBaseCluster=120000
      hbase.master.ipc.address=127.0.0.1
      hbase.unsafe.regionserver.hostname=localhost
      hbase.regionserver.info.port=-1
      hbase.regionserver.ipc.address=127.0.0.1

      # The local file system is not HDFS.
      hbase.unsafe.stream.capability.enforce=false
      hbase.wal.provider=filesystem

      # Each family of each region takes a chunk, and tests make many small tables.
      hbase.hregion.memstore.mslab.chunksize=262144
      hbase.hregion.memstore.mslab.max.allocation=65536

      # Tests wait for start-up, table changes, merges and expired scanners.
      hbase.assignment.dispatch.wait.msec=10
      hbase.client.scanner.timeout.period=5000
      hbase.hfile.compaction.discharger.interval=500
      hbase.master.wait.on.regionservers.interval=100
      hbase.master.wait.on.regionservers.timeout=500
      hbase.procedure.remote.dispatcher.delay.msec=10
      hbase.regionserver.msginterval=200
      hbase.server.thread.wakefrequency=500
      """;

  public static void main(String[] args) {
    try {
      Path dir = Path.of(args[0]);
      long owner = Long.parseLong(args[2]);
      if (owner != 0) {
        new Thread(() -> endWith(owner, dir)).start();
      }
      start(dir, Integer.parseInt(args[1]), Arrays.copyOfRange(args, 3, args.length));
    } catch (Throwable failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  static void start(Path dir, int servers, String[] settings) throws Exception {
    Configuration site = new Configuration(false);
    site.set("hbase.rootdir", dir.resolve("data").toUri().toString());
    site.set("hbase.tmp.dir", dir.resolve("tmp").toString());
    site.setInt("hbase.master.wait.on.regionservers.mintostart", servers);
    // Each server reckons these shares on the whole heap, as if it had that to itself.
    site.setFloat("hbase.regionserver.global.memstore.size", 0.25f / servers);
    site.setFloat("hfile.block.cache.size", 0.4f / servers);
    SETTINGS.lines().filter(line -> line.contains("=")).forEach(line -> set(site, line));
    Arrays.stream(settings).forEach(setting -> set(site, setting));

    int port = startZooKeeper(dir.resolve("zookeeper"), site.getInt(ZOOKEEPER_PORT, 0));
    site.setInt(ZOOKEEPER_PORT, port);
    try (OutputStream file = Files.newOutputStream(dir.resolve("hbase-site.xml"))) {
      site.writeXml(file);
    }

    DefaultMetricsSystem.setMiniClusterMode(true); // the servers register metrics under the same names
    LocalHBaseCluster cluster = new LocalHBaseCluster(HBaseConfiguration.create(), 1, servers);
    cluster.startup(); // returns once the master is initialised
    Files.writeString(dir.resolve("quorum"), "127.0.0.1:" + port + "\n");
  }

  static void set(Configuration site, String setting) {
    String[] parts = setting.split("=", 2);
    if (parts.length != 2) {
      throw new IllegalArgumentException("expected SETTING=VALUE, found " + setting);
    }
    site.set(parts[0], parts[1]);
  }

  static int startZooKeeper(Path dir, int port) throws Exception {
    System.setProperty("zookeeper.forceSync", "no");
    Files.createDirectories(dir);
    ServerCnxnFactory listener =
        ServerCnxnFactory.createFactory(new InetSocketAddress("127.0.0.1", port), 1000);
    listener.startup(new ZooKeeperServer(dir.toFile(), dir.toFile(), ZooKeeperServer.DEFAULT_TICK_TIME));
    return listener.getLocalPort();
  }

  /** A test that is killed or times out runs no clean-up, so the cluster does its own. */
  static void endWith(long owner, Path dir) {
    ProcessHandle.of(owner).ifPresent(process -> process.onExit().join());
    FileUtils.deleteQuietly(dir.toFile());
    Runtime.getRuntime().halt(0);
  }
}
