import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/** A program that keeps a table with HBase's own client and knows nothing of hsql. */
public class Ledger {
  static final byte[] FAMILY = Bytes.toBytes("d");

  /** Takes a verb, a table and, for "check", the ids that the table should hold. */
  public static void main(String[] args) throws Exception {
    TableName name = TableName.valueOf(args[1]);
    try (Connection hbase = ConnectionFactory.createConnection(HBaseConfiguration.create())) {
      if (args[0].equals("create")) {
        create(hbase, name);
      } else {
        check(hbase, name, args[2].split(","));
      }
    }
  }

  /** The row with this id. Every third one has no note. */
  static Put row(long id) {
    Put put = new Put(Bytes.toBytes(id));
    put.addColumn(FAMILY, Bytes.toBytes("amount"), Bytes.toBytes(BigDecimal.valueOf(id * 125, 2)));
    put.addColumn(FAMILY, Bytes.toBytes("at"), Bytes.toBytes(1709210096789L + id * 1000));
    put.addColumn(FAMILY, Bytes.toBytes("credit"), Bytes.toBytes(id > 0));
    put.addColumn(FAMILY, Bytes.toBytes("qty"), Bytes.toBytes((int) -id));
    put.addColumn(FAMILY, Bytes.toBytes("rate"), Bytes.toBytes(id / 4.0));
    if (id % 3 != 0) {
      put.addColumn(FAMILY, Bytes.toBytes("note"), Bytes.toBytes("n\u00b0" + id));
    }
    return put;
  }

  static void create(Connection hbase, TableName name) throws Exception {
    byte[][] splits = {Bytes.toBytes(3L), Bytes.toBytes(Long.MIN_VALUE), Bytes.toBytes(-2L)};
    try (Admin admin = hbase.getAdmin(); Table table = hbase.getTable(name)) {
      admin.createNamespace(NamespaceDescriptor.create(name.getNamespaceAsString()).build());
      admin.createTable(
          TableDescriptorBuilder.newBuilder(name).setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY)).build(), splits);
      List<Put> rows = new ArrayList<>();
      for (long id = -100; id <= 100; id++) {
        rows.add(row(id));
      }
      table.put(rows);
    }
  }

  /** Prints each cell that is missing or should not be there, and then the number of those that are right. */
  static void check(Connection hbase, TableName name, String[] ids) throws Exception {
    List<String> expected = new ArrayList<>();
    for (String id : ids) {
      row(Long.parseLong(id)).getFamilyCellMap().get(FAMILY).forEach(cell -> expected.add(spell(cell)));
    }
    int right = 0;
    try (Table table = hbase.getTable(name); ResultScanner rows = table.getScanner(new Scan())) {
      for (Result row : rows) {
        for (Cell cell : row.rawCells()) {
          if (expected.remove(spell(cell))) {
            right++;
          } else {
            System.out.println("unexpected " + spell(cell));
          }
        }
      }
    }
    expected.forEach(cell -> System.out.println("missing " + cell));
    System.out.println(right + " cells match");
  }

  static String spell(Cell cell) {
    return Bytes.toHex(CellUtil.cloneRow(cell)) + " " + Bytes.toString(CellUtil.cloneFamily(cell)) + ":"
        + Bytes.toStringBinary(CellUtil.cloneQualifier(cell)) + " " + Bytes.toHex(CellUtil.cloneValue(cell));
  }
}
