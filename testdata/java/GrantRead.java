import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;

/** Lets a user read a table, on a cluster that takes its clients' word for their names. */
public class GrantRead {
  /** Takes the superuser, the user and the table. */
  public static void main(String[] args) throws Exception {
    System.setProperty("HADOOP_USER_NAME", args[0]);
    Permission read =
        Permission.newBuilder(TableName.valueOf(args[2])).withActions(Permission.Action.READ).build();
    try (Connection hbase = ConnectionFactory.createConnection(HBaseConfiguration.create())) {
      hbase.getAdmin().grant(new UserPermission(args[1], read), false);
    }
  }
}
