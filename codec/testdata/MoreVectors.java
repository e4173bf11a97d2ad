import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.text.DecimalFormat;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.OrderedBytes;
import org.apache.hadoop.hbase.util.PositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;
import org.apache.phoenix.schema.types.PDecimal;

/** Prints more-vectors.tsv. Run it with the jars of HBase and Phoenix on the class path. */
public class MoreVectors {
  public static void main(String[] args) throws Exception {
    Locale.setDefault(Locale.US);
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    System.out.println("# Printed by MoreVectors.java, in the format of testdata/vectors.tsv.");
    System.out.println("encoding\ttype\tvalue\thex");
    numberMasks();
    dateMasks();
    boxes();
    numbers();
  }

  static void line(String encoding, String type, Object value, byte[] bytes) {
    System.out.println(encoding + "\t" + type + "\t" + value + "\t" + HexFormat.of().formatHex(bytes));
  }

  static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  static void numberMasks() {
    String[] masks = {"#.00", ".##", "#.", "#,####.#", "0,000", "00.##E00", "##0.##E0", "#E0", ".00E0", "0.0\u2030",
      "'#'000' o''clock'", "0.0;0.0-", "0;0", "+0;-0", "#,##0 EUR"};
    for (String mask : masks) {
      DecimalFormat format = new DecimalFormat(mask);
      format.setParseBigDecimal(true);
      for (String number : new String[] {"0", "0.5", "-0.012345", "99.995", "-1234567.25"}) {
        String text = format.format(new BigDecimal(number));
        Number back = format.parse(text, new ParsePosition(0));
        if (back != null) { // Java cannot read the "E0" that it writes for zero under #E0.
          line("numbermask-format", mask, number, utf8(text));
          line("numbermask-parse", mask, back, utf8(text));
        }
      }
    }
  }

  static void dateMasks() {
    String[] masks = {"EEEE, MMMM d, y G", "EEE MMM dd HH:mm:ss zzz yyyy", "yyMMddkkmm", "yyyy D K:m:s.S a zzzz",
      "YYYY-'W'ww-u", "YYYYww", "hh 'o''clock' a X", "LLL yyyyy"};
    String[] instants = {"1969-12-31T23:59:59.999Z", "2000-01-01T00:00:00Z", "2021-12-26T12:05:09.040Z"};
    for (String mask : masks) {
      for (String instant : instants) {
        String text = new SimpleDateFormat(mask).format(Date.from(Instant.parse(instant)));
        line("datemask-format", mask, instant, utf8(text));
        parseDate(mask, text);
      }
    }
    for (String text : new String[] {"0100-02-28", "1500-02-29", "1500-03-01", "1582-10-04", "1582-10-15", "2024-14-00"}) {
      parseDate("yyyy-MM-dd", text);
    }
    for (String text : new String[] {"25:61 GMT+5:30", "01:00 -0800", " 1: 2 UTC", "01:00"}) {
      parseDate("HH:mm z", text);
    }
  }

  static void parseDate(String mask, String text) {
    Date date = new SimpleDateFormat(mask).parse(text, new ParsePosition(0));
    line("datemask-parse", mask, date == null ? "error" : date.toInstant(), utf8(text));
  }

  static void boxes() throws Exception {
    for (Object box : new Object[] {(byte) -2, (short) -300, 0.1f, false}) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(box);
      }
      line("serializable", box.getClass().getSimpleName(), box, bytes.toByteArray());
    }
  }

  static byte[] written(PositionedByteRange range) {
    return Bytes.head(range.getBytes(), range.getPosition());
  }

  static void numbers() {
    Random random = new Random(1);
    for (int i = 0; i < 30; i++) {
      int digits = i < 8 ? 31 : 1 + random.nextInt(31);
      BigInteger unscaled = new BigInteger(200, random).mod(BigInteger.TEN.pow(digits));
      BigDecimal d = new BigDecimal(i % 2 == 0 ? unscaled : unscaled.negate(), i < 8 ? 30 + i / 2 : random.nextInt(36) - 5);
      line("java", "decimal", d, Bytes.toBytes(d));
      line("phoenix", "DECIMAL", d, PDecimal.INSTANCE.toBytes(d));
      line("decimal-tostring", "decimal", d, utf8(d.toString()));
      PositionedByteRange range = new SimplePositionedMutableByteRange(64);
      OrderedBytes.encodeNumeric(range, d, Order.ASCENDING);
      line("ordered", "numeric", d, written(range));
    }
    for (int length = 1; length <= 15; length++) {
      byte[] blob = new byte[length];
      random.nextBytes(blob);
      PositionedByteRange range = new SimplePositionedMutableByteRange(64);
      OrderedBytes.encodeBlobVar(range, blob, Order.ASCENDING);
      line("ordered", "blobvar", "x'" + HexFormat.of().formatHex(blob) + "'", written(range));
    }
    for (double d : new double[] {0.001, 0.00099, 9999999, 1.5e7, -1e-300, 1.25e100, 0.1 + 0.2}) {
      line("hive-string", "double", d, utf8(Double.toString(d)));
    }
  }
}
