-- PostgreSQL's functions and operators that DuckDB lacks or defines otherwise, in DuckDB's SQL.
-- An entry reads "name/arguments: expression;". $1 is an argument; for $types and its kin see Catalog.

-- Arithmetic. On anything but integers, // is plain division.
//2: CASE WHEN $2 = 0 AND $1 IS NOT NULL THEN error('division by zero') ELSE $1 // $2 END;
%/2, mod/2: CASE WHEN $2 = 0 AND $1 IS NOT NULL THEN error('division by zero') ELSE $1 % $2 END;
div/2: CASE WHEN $2 = 0 AND $1 IS NOT NULL THEN error('division by zero') ELSE trunc($1 // $2) END;
bigint sum: CAST($1 AS BIGINT);
numeric sum: $1 * CAST(1 AS DECIMAL(1, 0));
fraction: $1 * CAST(1 AS DOUBLE);
null for NaN: nullif($1, CAST('NaN' AS DOUBLE));
to_hex/1: lower(to_hex($1));

-- Patterns. Spelling writes ~ as ~^, and SIMILAR TO as ~%.
~^/1: ~ $1;
~^/2: regexp_matches($1, $2, 's');
!~^/2: NOT regexp_matches($1, $2, 's');
~*/2: regexp_matches($1, $2, 'is');
!~*/2: NOT regexp_matches($1, $2, 'is');
~%/2: regexp_full_match($1, replace(replace(regexp_replace(regexp_replace(
  replace(replace($2, '\%', '\x25'), '\_', '\x5f'), '\\?\.', '\\.', 'g'), '\\?\$', '\\$', 'g'), '%', '.*'), '_', '.'), 's');
~~/2: like_escape($1, $2, '\');
!~~/2: not_like_escape($1, $2, '\');
~~*/2: ilike_escape($1, $2, '\');
!~~*/2: not_ilike_escape($1, $2, '\');
not: NOT $1;
regexp_matches/2, regexp_matches/3: error('regexp_matches is not supported; test with ~, and take groups with regexp_extract');

-- Text. DuckDB counts a start before the first letter from the end, and trims every kind of space.
substring/2, substr/2: substring($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END);
substring/3, substr/3: substring($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END,
  CASE WHEN $3 < 0 THEN error('negative substring length not allowed') WHEN $2 >= 1 THEN $3 WHEN $2 + $3 < 1 THEN 0 ELSE $2 + $3 - 1 END);
trim/1, btrim/1: trim($1, ' ');
ltrim/1: ltrim($1, ' ');
rtrim/1: rtrim($1, ' ');
btrim/2: trim($1, $2);
initcap/1: array_to_string(list_transform(regexp_extract_all($1, '[\pL\pN]+|[^\pL\pN]+'),
  lambda "a word": upper("a word"[1]) || lower("a word"[2:])), '');
lpad/2: lpad($1, $2, ' ');
rpad/2: rpad($1, $2, ' ');
narrow format: CASE WHEN regexp_matches(replace($1, '%%', ''), '%[-+ #,_.$\d]*(\d{5}|\*)|\{[^}:]*:[^}"]*(\d{5}|\{)')
  THEN error('value too large: a width in a format must be written out, and be under 10,000') ELSE $1 END;
format/2: printf($1, concat($2));
format/3: printf($1, concat($2), concat($3));
format/4: printf($1, concat($2), concat($3), concat($4));
quote_ident/1: CASE WHEN regexp_full_match($1, '[a-z_][a-z0-9_]*') AND NOT regexp_full_match($1, $reserved_words)
  THEN $1 ELSE '"' || replace($1, '"', '""') || '"' END;
quote_literal/1: '''' || replace(CAST($1 AS VARCHAR), '''', '''''') || '''';
parse_ident/1: list_transform(regexp_extract_all(CAST($1 AS VARCHAR), '(?:"[^"]*")+|[^."]+'), lambda "a part":
  CASE WHEN "a part"[1] = '"' THEN replace("a part"[2:-2], '""', '"') ELSE lower("a part") END);

-- Time.
date_part/2: CASE
  WHEN lower($1) IN ('s', 'sec', 'secs', 'second', 'seconds') THEN date_part('microsecond', $2) / 1000000
  WHEN lower($1) IN ('ms', 'msec', 'msecs', 'msecond', 'mseconds', 'millisecond', 'milliseconds')
    THEN date_part('microsecond', $2) / 1000
  ELSE CAST(date_part($1, $2) AS DOUBLE) END;
date_bin/3: time_bucket(CAST($1 AS INTERVAL), $2, $3);
to_char/2: strftime($1, $2);
to_date/2: CAST(strptime($1, $2) AS DATE);
to_timestamp/2: CAST(strptime($1, $2) AS TIMESTAMPTZ);
clock_timestamp/0, statement_timestamp/0: now();
-- Where clocks change, DuckDB counts a day of 23 hours as 24, and joins the hour that is repeated to its twin.
elapsed: CASE WHEN typeof($1 - $2) = 'INTERVAL' AND 'TIMESTAMP WITH TIME ZONE' IN (typeof($1), typeof($2))
  THEN cast_to_type(make_timestamp(epoch_us(CAST($1 AS TIMESTAMPTZ))) - make_timestamp(epoch_us(CAST($2 AS TIMESTAMPTZ))), $1 - $2)
  ELSE $1 - $2 END;
start of hour: date_trunc('minute', $1) - to_minutes(coalesce(minute($1), 0));

-- Arrays and constants.
array_length/2, array_upper/2: nullif(array_length($1, $2), 0);
array_lower/2: CASE WHEN len($1) > 0 AND $2 = 1 THEN 1 END;
cardinality/1: len($1);
generate_series/2: unnest(generate_series($1, $2));
generate_series/3: unnest(generate_series($1, $2, $3));
_pg_expandarray/1: unnest(list_transform($1, lambda "an item", "its place": {'x': "an item", 'n': "its place"}));
list: list_value();
in: $1 IN (NULL);
in nothing: false;
::bytea: unhex($1[3:]);
::varchar(n): left(CAST($1 AS VARCHAR), CAST($2 AS INTEGER));
-- Casts gives this a value and its casts from few digits, from all digits, and from itself. Few are far quicker.
by digits: CASE WHEN typeof($1) IN ('FLOAT', 'DOUBLE', 'VARCHAR') THEN list_transform([$1], lambda "a number":
  CASE WHEN typeof("a number") = 'DOUBLE'
    AND CAST(TRY_CAST("a number" AS DECIMAL(15, 6)) AS DOUBLE) = TRY_CAST("a number" AS DOUBLE) THEN $2 ELSE $3 END)[1]
  ELSE $4 END;
few digits: CAST("a number" AS DECIMAL(15, 6));
all digits: CASE typeof("a number") WHEN 'DOUBLE' THEN printf($1, CAST("a number" AS DOUBLE))
  WHEN 'FLOAT' THEN printf('%.6g', CAST("a number" AS DOUBLE)) ELSE CAST("a number" AS VARCHAR) END;
::double: CAST($1 AS DOUBLE);
::timestamp: CAST($1 AS TIMESTAMP);
::widest numeric: CAST($1 AS DECIMAL(38, 0));
by type: CASE WHEN regexp_full_match(typeof($1), $2) THEN $3 ELSE $4 END;
error: error($1);

-- The session.
version/0: 'PostgreSQL ' || ($settings ->> 'server_version') || ', as spoken by Wadi over DuckDB ' || version();
user/0, current_user/0, current_role/0, session_user/0, pg_get_userbyid/1, current_database/0, current_catalog/0: 'wadi';
current_schema/0: 'public';
current_schemas/1: CASE WHEN $1 THEN ['pg_catalog', 'public'] ELSE ['public'] END;
current_setting/1: coalesce(json_extract_string($settings, '/' || lower($1)),
  error('unrecognized configuration parameter "' || $1 || '"'));
current_setting/2: json_extract_string($settings, '/' || lower($1));
pg_backend_pid/0: CAST($process AS INTEGER);
pg_encoding_to_char/1, pg_client_encoding/0, getdatabaseencoding/0: 'UTF8';
pg_is_in_recovery/0, pg_is_other_temp_schema/1, pg_relation_is_publishable/1: false;
pg_my_temp_schema/0: 0;

-- The catalog.
::regclass: json_extract_string($relation_names, '/' || $1);
::regnamespace: json_extract_string($schema_names, '/' || $1);
::regtype: json_extract_string($type_names, '/' || $1);
::regproc: CAST($1 AS VARCHAR);
format_type/2: CASE WHEN CAST($2 AS INTEGER) > 0
  THEN replace(json_extract_string($type_names, '/' || $1), 'numeric',
    'numeric(' || ((CAST($2 AS INTEGER) - 4) >> 16) || ',' || ((CAST($2 AS INTEGER) - 4) & 65535) || ')')
  ELSE json_extract_string($type_names, '/' || $1) END;
pg_get_viewdef/1, pg_get_viewdef/2: json_extract_string($definitions, '/' || $1);
-- Calls gives these the parts of a name or number.
pg_total_relation_size/1, pg_relation_size/1, pg_table_size/1:
  coalesce(from_json($sizes, '"MAP(TEXT, BIGINT)"')[lower(array_to_string($1, '.'))], 0);
pg_indexes_size/1: CAST(0 AS BIGINT);
pg_database_size/1: CAST($total_size AS BIGINT);
pg_size_pretty/1: format_bytes(CAST($1 AS BIGINT));
pg_table_is_visible/1: NOT json_exists($qualified, '/' || $1);
pg_type_is_visible/1, pg_function_is_visible/1, pg_has_role/2, pg_has_role/3: true;
has_table_privilege/2, has_schema_privilege/2, has_database_privilege/2, has_type_privilege/2,
has_any_column_privilege/2, has_function_privilege/2: regexp_matches($2, 'select|usage|connect', 'i');
has_table_privilege/3, has_schema_privilege/3, has_database_privilege/3, has_column_privilege/3,
has_any_column_privilege/3: regexp_matches($3, 'select|usage|connect', 'i');

-- The lake has none of what these describe.
obj_description/1, obj_description/2, shobj_description/2, col_description/2, pg_get_expr/2, pg_get_expr/3,
pg_get_indexdef/1, pg_get_indexdef/3, pg_get_constraintdef/1, pg_get_constraintdef/2, pg_get_ruledef/2,
pg_get_statisticsobjdef_columns/1, pg_get_function_result/1, pg_get_function_arguments/1, pg_get_partkeydef/1,
pg_get_serial_sequence/2, pg_advisory_unlock_all/0: CAST(NULL AS VARCHAR);
