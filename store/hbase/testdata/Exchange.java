import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/** Prints a table's families and cells as HBase's own client sees them, then writes rows to it. */
public class Exchange {
  public static void main(String[] args) throws Exception {
    TableName name = TableName.valueOf(args[0]);
    try (Connection connection = ConnectionFactory.createConnection(); Table table = connection.getTable(name)) {
      for (ColumnFamilyDescriptor f : table.getDescriptor().getColumnFamilies()) {
        System.out.printf("%s %d %d %s %s %s%n", f.getNameAsString(), f.getMaxVersions(), f.getTimeToLive(),
            f.getKeepDeletedCells(), f.getCompressionType(), f.getBloomFilterType());
      }
      System.out.println(table.getDescriptor().getValue("purpose"));
      for (Result row : table.getScanner(new Scan().setRaw(true).readAllVersions())) {
        for (Cell c : row.rawCells()) {
          System.out.printf("%s %s:%s %s %s%n", Bytes.toStringBinary(row.getRow()),
              Bytes.toStringBinary(CellUtil.cloneFamily(c)), Bytes.toStringBinary(CellUtil.cloneQualifier(c)),
              c.getType(), Bytes.toStringBinary(CellUtil.cloneValue(c)));
        }
      }

      byte[] family = Bytes.toBytes("d");
      table.put(new Put(Bytes.toBytes(-1L)).addColumn(family, new byte[] {0, -1}, 7, Bytes.toBytes("\u00e9")).setTTL(Long.MAX_VALUE / 2));
      byte[] longest = new byte[Short.MAX_VALUE - 200];
      java.util.Arrays.fill(longest, (byte) -1);
      table.put(new Put(longest).addColumn(family, new byte[0], 8, new byte[0]));
      table.incrementColumnValue(Bytes.toBytes("n"), family, Bytes.toBytes("a"), 41);
    }
  }
}
