import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Adds 1 to the cells a:n and b:o of a row, many times. Arguments: table, row, count. */
public class Incrementer {
  public static void main(String[] args) throws Exception {
    try (Connection connection = ConnectionFactory.createConnection(HBaseConfiguration.create());
        Table table = connection.getTable(TableName.valueOf(args[0]))) {
      for (int left = Integer.parseInt(args[2]); left > 0; left--) {
        table.increment(new Increment(Bytes.toBytes(args[1]))
            .addColumn(Bytes.toBytes("a"), Bytes.toBytes("n"), 1)
            .addColumn(Bytes.toBytes("b"), Bytes.toBytes("o"), 1));
      }
    }
  }
}
