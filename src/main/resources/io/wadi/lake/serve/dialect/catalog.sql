-- PostgreSQL's catalog, as far as clients read it. An entry reads "FROM name: query;", or lists
-- the columns of a table that is always empty. For $relations and its kin see Catalog.

FROM pg_database: SELECT 1 AS oid, 'wadi' AS datname, 10 AS datdba, 6 AS encoding, 'c' AS datlocprovider,
  false AS datistemplate, true AS datallowconn, -1 AS datconnlimit, 1663 AS dattablespace, 'C' AS datcollate,
  'C' AS datctype, NULL::TEXT AS daticulocale, NULL::TEXT[] AS datacl;
FROM pg_tablespace: SELECT 1663 AS oid, 'pg_default' AS spcname, 10 AS spcowner, NULL::TEXT[] AS spcacl;
FROM pg_roles: SELECT 10 AS oid, 'wadi' AS rolname, false AS rolsuper, true AS rolinherit, false AS rolcreaterole,
  false AS rolcreatedb, true AS rolcanlogin, false AS rolreplication, -1 AS rolconnlimit,
  NULL::TIMESTAMPTZ AS rolvaliduntil, false AS rolbypassrls;
FROM pg_user: SELECT 'wadi' AS usename, 10 AS usesysid, false AS usecreatedb, false AS usesuper;
FROM pg_settings: SELECT unnest(json_keys($settings)) AS name, unnest(json_extract_string($settings, '$.*')) AS setting;
FROM pg_namespace: SELECT unnest(json_keys($schema_names))::INT AS oid,
  unnest(json_extract_string($schema_names, '$.*')) AS nspname, 10 AS nspowner, NULL::TEXT[] AS nspacl;

FROM pg_class: SELECT r.oid, r.name AS relname, r.namespace AS relnamespace, 0 AS reltype, 0 AS reloftype,
  10 AS relowner, 0 AS relam, 0 AS reltablespace, 0 AS relpages, -1::REAL AS reltuples, 0 AS reltoastrelid,
  false AS relhasindex, false AS relisshared, 'p' AS relpersistence, r.kind AS relkind, 0 AS relchecks,
  false AS relhasrules, false AS relhastriggers, false AS relhassubclass, false AS relrowsecurity,
  false AS relforcerowsecurity, true AS relispopulated, 'd' AS relreplident, false AS relispartition,
  ['wadi=r/wadi'] AS relacl, NULL::TEXT[] AS reloptions, NULL::TEXT AS relpartbound
  FROM (SELECT unnest(from_json($relations, '[{"oid":"INT","name":"TEXT","namespace":"INT","kind":"TEXT"}]')) AS r);
FROM pg_tables: SELECT r.schema AS schemaname, r.name AS tablename, 'wadi' AS tableowner, false AS hasindexes
  FROM (SELECT unnest(from_json($relations, '[{"schema":"TEXT","name":"TEXT","kind":"TEXT"}]')) AS r) WHERE r.kind = 'r';
FROM pg_views: SELECT r.schema AS schemaname, r.name AS viewname, 'wadi' AS viewowner,
  json_extract_string($definitions, '/' || r.oid) AS definition
  FROM (SELECT unnest(from_json($relations, '[{"oid":"INT","schema":"TEXT","name":"TEXT","kind":"TEXT"}]')) AS r) WHERE r.kind = 'v';
FROM pg_attribute: SELECT r.oid AS attrelid, name AS attname, t.oid AS atttypid, -1 AS attstattarget,
  t.length AS attlen, number::INT2 AS attnum, t.modifier AS atttypmod, 'p' AS attstorage, '' AS attcompression,
  false AS attnotnull, false AS atthasdef, '' AS attidentity, '' AS attgenerated, false AS attisdropped,
  true AS attislocal, 0 AS attinhcount, 0 AS attcollation, NULL::TEXT[] AS attacl, NULL::TEXT[] AS attoptions
  FROM (SELECT r, unnest(r.columns) AS name, generate_subscripts(r.columns, 1) AS number,
      from_json($column_types, '[{"oid":"INT","length":"INT2","modifier":"INT"}]')[unnest(r.types)] AS t
    FROM (SELECT unnest(from_json($columns, '[{"oid":"INT","columns":["TEXT"],"types":["INT"]}]')) AS r));

-- Drivers know an array by the names of the functions that read it.
FROM pg_type: SELECT t.oid, t.name AS typname, 11 AS typnamespace, 10 AS typowner, t.length AS typlen, 'b' AS typtype,
  t.category AS typcategory, true AS typisdefined, ',' AS typdelim, 0 AS typrelid, t.element AS typelem,
  t."array" AS typarray, if(t.element > 0, 'array_in', t.name || 'in') AS typinput,
  if(t.element > 0, 2400, 2401) AS typreceive, false AS typnotnull, 0 AS typbasetype, -1 AS typtypmod,
  0 AS typndims, 0 AS typcollation, NULL::TEXT AS typdefault
  FROM (SELECT unnest(from_json($types,
    '[{"oid":"INT","name":"TEXT","length":"INT2","category":"TEXT","element":"INT","array":"INT"}]')) AS t);
FROM pg_proc: SELECT unnest([2400, 2401]) AS oid, unnest(['array_recv', 'value_recv']) AS proname, 11 AS pronamespace,
  10 AS proowner, 'f' AS prokind, 0 AS prorettype, '' AS proargtypes, NULL::INT[] AS proallargtypes,
  NULL::TEXT[] AS proargmodes, NULL::TEXT[] AS proargnames;

FROM information_schema.character_sets: SELECT 'UTF8' AS character_set_name, 'UCS' AS character_repertoire, 'UTF8' AS form_of_use;
FROM information_schema.schemata: SELECT 'wadi' AS catalog_name,
  unnest(json_extract_string($schema_names, '$.*')) AS schema_name, 'wadi' AS schema_owner;
FROM information_schema.tables: SELECT 'wadi' AS table_catalog, r.schema AS table_schema, r.name AS table_name,
  if(r.kind = 'v', 'VIEW', 'BASE TABLE') AS table_type, 'NO' AS is_insertable_into, 'NO' AS is_typed
  FROM (SELECT unnest(from_json($relations, '[{"schema":"TEXT","name":"TEXT","kind":"TEXT"}]')) AS r);
FROM information_schema.views: SELECT 'wadi' AS table_catalog, r.schema AS table_schema, r.name AS table_name,
  json_extract_string($definitions, '/' || r.oid) AS view_definition, 'NO' AS is_updatable
  FROM (SELECT unnest(from_json($relations, '[{"oid":"INT","schema":"TEXT","name":"TEXT","kind":"TEXT"}]')) AS r) WHERE r.kind = 'v';
FROM information_schema.columns: SELECT 'wadi' AS table_catalog, r.schema AS table_schema, r.name AS table_name,
  name AS column_name, number::INT AS ordinal_position, NULL::TEXT AS column_default, 'YES' AS is_nullable,
  t.sql_name AS data_type, NULL::INT AS character_maximum_length, NULL::INT AS character_octet_length,
  CASE t.name WHEN 'int2' THEN 16 WHEN 'int4' THEN 32 WHEN 'int8' THEN 64 WHEN 'float4' THEN 24 WHEN 'float8' THEN 53
    WHEN 'numeric' THEN (nullif(t.modifier, -1) - 4) >> 16 END AS numeric_precision,
  CASE WHEN t.name = 'numeric' THEN 10 WHEN numeric_precision > 0 THEN 2 END AS numeric_precision_radix,
  CASE WHEN t.name = 'numeric' THEN (nullif(t.modifier, -1) - 4) & 65535
    WHEN t.name IN ('int2', 'int4', 'int8') THEN 0 END AS numeric_scale,
  CASE WHEN t.name = 'date' THEN 0 WHEN t.name LIKE 'time%' OR t.name = 'interval' THEN 6 END AS datetime_precision,
  NULL::TEXT AS collation_name, NULL::TEXT AS domain_name, 'wadi' AS udt_catalog, 'pg_catalog' AS udt_schema,
  t.name AS udt_name, 'NO' AS is_identity, 'NEVER' AS is_generated, 'NO' AS is_updatable
  FROM (SELECT r, unnest(r.columns) AS name, generate_subscripts(r.columns, 1) AS number,
      from_json($column_types, '[{"name":"TEXT","sql_name":"TEXT","modifier":"INT"}]')[unnest(r.types)] AS t
    FROM (SELECT unnest(from_json($columns, '[{"schema":"TEXT","name":"TEXT","columns":["TEXT"],"types":["INT"]}]')) AS r));

-- Functions that stand in the place of a table.
FROM string_to_array/2: SELECT string_split($1, $2);
FROM pg_get_keywords/0: SELECT unnest(string_split($reserved_words, '|')) AS word, 'R' AS catcode;

-- The lake has none of these.
FROM information_schema.table_constraints: constraint_catalog TEXT, constraint_schema TEXT, constraint_name TEXT,
  table_catalog TEXT, table_schema TEXT, table_name TEXT, constraint_type TEXT, is_deferrable TEXT, initially_deferred TEXT;
FROM information_schema.key_column_usage, FROM information_schema.constraint_column_usage: constraint_catalog TEXT,
  constraint_schema TEXT, constraint_name TEXT, table_catalog TEXT, table_schema TEXT, table_name TEXT, column_name TEXT,
  ordinal_position INT, position_in_unique_constraint INT;
FROM information_schema.referential_constraints: constraint_catalog TEXT, constraint_schema TEXT, constraint_name TEXT,
  unique_constraint_catalog TEXT, unique_constraint_schema TEXT, unique_constraint_name TEXT, match_option TEXT,
  update_rule TEXT, delete_rule TEXT;
FROM information_schema.routines: specific_schema TEXT, specific_name TEXT, routine_catalog TEXT, routine_schema TEXT,
  routine_name TEXT, routine_type TEXT, data_type TEXT;
FROM pg_am: oid INT, amname TEXT, amtype TEXT;
FROM pg_attrdef: oid INT, adrelid INT, adnum INT2, adbin TEXT;
FROM pg_auth_members: roleid INT, member INT, grantor INT, admin_option BOOL;
FROM pg_collation: oid INT, collname TEXT, collnamespace INT;
FROM pg_constraint: oid INT, conname TEXT, connamespace INT, contype TEXT, condeferrable BOOL, condeferred BOOL,
  convalidated BOOL, conrelid INT, contypid INT, conindid INT, conparentid INT, confrelid INT, confupdtype TEXT,
  confdeltype TEXT, confmatchtype TEXT, conkey INT2[], confkey INT2[], conbin TEXT;
FROM pg_depend: classid INT, objid INT, objsubid INT, refclassid INT, refobjid INT, refobjsubid INT, deptype TEXT;
FROM pg_description, FROM pg_shdescription: objoid INT, classoid INT, objsubid INT, description TEXT;
FROM pg_enum: oid INT, enumtypid INT, enumsortorder REAL, enumlabel TEXT;
FROM pg_extension: oid INT, extname TEXT, extnamespace INT, extversion TEXT;
FROM pg_index: indexrelid INT, indrelid INT, indnatts INT2, indnkeyatts INT2, indisunique BOOL, indisprimary BOOL,
  indisclustered BOOL, indisvalid BOOL, indkey INT2[], indoption INT2[], indexprs TEXT, indpred TEXT;
FROM pg_inherits: inhrelid INT, inhparent INT, inhseqno INT, inhdetachpending BOOL;
FROM pg_matviews: schemaname TEXT, matviewname TEXT, matviewowner TEXT, definition TEXT;
FROM pg_policy: oid INT, polname TEXT, polrelid INT, polcmd TEXT, polpermissive BOOL, polroles INT[], polqual TEXT, polwithcheck TEXT;
FROM pg_publication: oid INT, pubname TEXT, puballtables BOOL;
FROM pg_publication_namespace: oid INT, pnpubid INT, pnnspid INT;
FROM pg_publication_rel: oid INT, prpubid INT, prrelid INT, prqual TEXT, prattrs INT2[];
FROM pg_range: rngtypid INT, rngsubtype INT, rngmultitypid INT;
FROM pg_rewrite: oid INT, rulename TEXT, ev_class INT;
FROM pg_statistic_ext: oid INT, stxrelid INT, stxname TEXT, stxnamespace INT, stxstattarget INT, stxkind TEXT[];
FROM pg_trigger: oid INT, tgrelid INT, tgname TEXT, tgenabled TEXT, tgisinternal BOOL;
