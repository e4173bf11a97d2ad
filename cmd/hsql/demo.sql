-- A signed key as Java's Bytes.toBytes(int) writes it: HBase sorts the negative ones last.
CREATE MAPPING places ON 'demo:places' (
  elevation INT         KEY COMMENT 'metres above sea level, roughly',
  name      VARCHAR(40) NOT NULL FROM 'p:name',
  country   VARCHAR(40) FROM 'p:country'
) WITH (create_table = true, splits = '[[0, 0, 4], [128]]');

INSERT INTO places VALUES
  (-430, 'Dead Sea shore', 'Jordan'), (-155, 'Lake Assal', 'Djibouti'), (-133, 'Qattara Depression', 'Egypt'),
  (-86, 'Badwater Basin', 'United States'), (-28, 'Baku', 'Azerbaijan'), (-15, 'Lake Eyre', 'Australia'),
  (-2, 'Amsterdam', 'Netherlands'), (1, 'Venice', 'Italy'), (23, 'Oslo', 'Norway'), (35, 'Paris', 'France'),
  (408, 'Zürich', 'Switzerland'), (657, 'Madrid', 'Spain'), (1609, 'Denver', 'United States'),
  (1795, 'Nairobi', 'Kenya'), (2850, 'Quito', 'Ecuador'), (3640, 'La Paz', 'Bolivia'),
  (4892, 'Vinson Massif', NULL), (5895, 'Kilimanjaro', 'Tanzania'), (8849, 'Everest', 'Nepal');

-- A composite key in text, such as "oslo|000042". The orders are made up.
CREATE MAPPING orders ON 'demo:orders' (
  shop   VARCHAR(16)   KEY,
  number INT           KEY ENCODING text FORMAT '000000',
  placed DATETIME      NOT NULL FROM 'o:placed',
  status ENUM('new', 'paid', 'shipped', 'returned') FROM 'o:status',
  total  DECIMAL(10,2) FROM 'o:total',
  coupon VARCHAR(16)   FROM 'o:coupon'
) WITH (key_separator = '|', create_table = true, splits = '[[108], [111]]');

INSERT INTO orders
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900)
SELECT ELT(1 + CRC32(i) % 3, 'baku', 'lima', 'oslo'), i,
       TIMESTAMP '2024-03-01 08:00:00' + INTERVAL i * 47 MINUTE,
       CASE WHEN i > 880 THEN 'new' WHEN i > 840 THEN 'paid' WHEN i % 23 = 0 THEN 'returned' ELSE 'shipped' END,
       (500 + CRC32(-i) % 20000) / 100,
       IF(i % 9 = 0, 'SPRING10', NULL)
FROM n;

-- Wide rows: one for each sensor, with a cell every five minutes. The readings are made up too.
CREATE MAPPING readings ON 'demo:sensors' (
  sensor  VARCHAR(16) KEY,
  at      DATETIME    FROM QUALIFIER,
  celsius DOUBLE      FROM VALUE
) WITH (families = 't', create_table = true);

INSERT INTO readings
WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 863)
SELECT sensor, TIMESTAMP '2024-03-01 00:00:00' + INTERVAL i * 5 MINUTE, ROUND(mean - swing * COS(i * PI() / 144), 1)
FROM n, (SELECT 'cellar' AS sensor, 11 AS mean, 0.5 AS swing
         UNION ALL SELECT 'freezer', -18, 1.5
         UNION ALL SELECT 'roof', 3, 6.0) AS sensors;
