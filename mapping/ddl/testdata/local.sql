-- Mappings for one gateway. ${UNSET} in a comment is left alone.
CREATE MAPPING notes ON 'notes' (id BIGINT KEY, body TEXT FROM 'd:body');

CREATE DATABASE IF NOT EXISTS empty;
USE shop_${STAGE};

# Größe: a comment in another language
CREATE MAPPING orders ON '${STAGE}:orders' (
  id    BIGINT KEY,
  größe INT    FROM 'd:größe' DEFAULT ${SIZE} COMMENT 'two
lines, $${not} a variable'
) WITH (key_prefix = '${TENANT}|', rows_per_rpc = ${SIZE}, comment = ${TENANT})
