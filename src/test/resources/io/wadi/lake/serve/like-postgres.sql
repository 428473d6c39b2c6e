-- Each line runs on the endpoint and on a real PostgreSQL, for text and for binary results.
-- The two must send the same messages: names, types, bytes, tags and error codes.

-- Values
select true a, false b, null::bool c, 1::int2 d, (-2147483647)::int4 e, 9223372036854775807::int8 f
select 'żółw 🐢' a, ''::text b, null::text c, E'it\'s\n\u00e9' d, $q$a'b;c$q$ e, 'a''b' f
select x::float8 from (values ('0'),('1'),('-1.5'),('1e-5'),('0.0001'),('12345678.9'),('1e14'),('1e15'),('1.7976931348623157e308'),('0.30000000000000004'),('Infinity'),('-Infinity')) t(x)
select x::float4 from (values ('1.1'),('999999'),('1000000'),('1e-7'),('-3.4e38')) t(x)
select x::numeric(20,6) from (values ('0'),('1'),('-1.5'),('10000'),('0.000001'),('99999999999999.999999'),('100000000.0001')) t(x)
select 1.50 a, '12345678901234567890.1234567890123'::numeric b, 123456789012345678901234567890 c, 12::numeric d, 1.23456::float8::numeric e, 100::numeric f
select '\x00ff41'::bytea a, ''::bytea b, '0f8fad5b-d9cb-469f-a165-70867728950e'::uuid c, '{"a": [1]}'::json d
select date '2026-03-07' a, date '1969-12-31' b, date '0044-03-15 BC' c, date 'infinity' d, date '-infinity' e
select timestamp '2026-03-07 14:05:09.25' a, timestamp '1969-12-31 23:59:59.999999' b, timestamp 'infinity' c, timestamp '-infinity' d, null::timestamp e
select timestamptz '2026-03-07 14:05:09.25+05:30' a, time '01:02:03.000004' b, timetz '10:00:00-03:30' c
select x::interval from (values ('0 seconds'),('1 day'),('-1 day 2 hours'),('14 months 3 days 04:05:06.7'),('-14 months'),('100 hours'),('-1.5 seconds')) t(x)
select array[1,null,3] a, array['a b','','null','q"\',null,'x'] b, '{}'::int[] c, null::int[] d, '{1.5,2}'::float8[] e, array[true] f
select array[timestamp '2026-03-07 14:05:09',null] a, array[date '2026-03-07'] b, array[1.5::numeric(3,1)] c, '{"a,b",NULL,"c\"d"}'::text[] d, array['\x01'::bytea] e
select * from readings order by "Seq"
select E'\xc3\xa9\303\251 \x41' a, E'\uD83D\uDE00\U0001F600' b, 'abc'::char::text c, cast('abc' as character)::text d

-- Casts keep the digits that were written, and add none
select 0.12345678901234567891::numeric a, numeric '1.23456' b, decimal '1.23456' c, float '1.23456789012' d, cast(1.23456 as dec) e, 1.23456::"numeric" f
select x::float8::numeric a, round(x::float8::numeric, 2)::text b from (values ('123456789.123'),('1e22'),('-1.5e-5'),('0.30000000000000004'),('1.005'),(null)) t(x)
select x::float8::numeric(5,2) a, x::float4::numeric(9,8) b from (values ('1.005'),('0.285'),('1e-9'),('-0.005')) t(x)
select extract(epoch from timestamptz '2026-03-07 14:05:09.123456Z')::numeric a, unnest(array[1.5::float8, 2.5::float8])::numeric b
select x::numeric(9,2) a, x::float8::numeric(9,2) b, '7e-7'::numeric(5,2) c, 7e-7::numeric(5,2) d from (values ('9e-7'),('-7.5e-200'),('3.61989e1'),('712e-3'),('1e5'),('2.5')) t(x)
select "Temperature"::numeric a, sum("Seq")::numeric b from readings group by "Temperature"::numeric order by 1

-- Functions that DuckDB defines otherwise
select trim(E' \u00a0a\u3000 ') a, ltrim(E' \u00a0a') b, rtrim(E'a\u00a0 ') c, btrim(E'\u00a0a') d, E'a\nb' ~ 'a.b' e, E'a\nb' !~* 'A.B' f
select corr("Seq", "Temperature") a, regr_slope("Seq", "Temperature") b from readings where "Seq" = 1
select date_part('sec', t) a, date_part('s', t) b, date_part('ms', t) c, date_part('msec', t) d from (values (timestamp '2026-03-07 14:05:09.2505')) v(t)
select t at time zone '+05' a, t at time zone '-3' b, t at time zone 'UTC+3' c, t at time zone 'CET' d, t at time zone 'eet' e from (values (timestamptz '2026-07-07 14:05:09Z')) v(t)

-- Arithmetic
select 7/2 a, -7/2 b, 7 % -2 c, 7::float8/2 d, 7::float/2 e, null::int/0 f, interval '1 day'/2 g, 1.0000001::float h
select "Seq"/2 a, "Seq"%("Seq"+1) b, "Temperature"/"Seq" c from readings order by "Seq"
select (sum("Seq")/count(*))::float8 a, 100*sum(case when "Temperature">21 then 1 else 0 end)/count(*) b, sum("Seq") c, sum("Temperature") d from readings
select (count(*)/sum(count(*)) over ())::numeric(5,2) a from readings group by "DeviceId" order by 1
select "Seq"/2 a, count(*) from readings group by "Seq"/2 order by "Seq"/2
select round(avg("Temperature")::numeric, 2) from readings

select percentile_cont(0.5) within group (order by "Cost") a from readings where "Seq" < 3

-- Order and names
select "Temperature" from readings order by 1 desc
select "Temperature" from readings order by 1 desc nulls last limit 2 offset 1
select "Seq", row_number() over (order by "Temperature" desc) from readings order by 1
select count(*), max("Seq"), 1+1, coalesce(1,2), case when true then 1 end, 1 as MixedCase, 1 as "Kept", '1'::int, exists(select 1) from readings
select "Seq"::text, (select max(1)), lower("DeviceId") from readings order by 1
select "public"."readings"."Seq" from "public"."readings" /* a /* nested */ comment */ order by 1 fetch first 1 rows only
with hot as (select * from readings where "Temperature" > 21) select count(*) from hot union all select 0 order by 1

-- Text and patterns
select 'abc' ~ 'b' a, 'abc' !~ 'b' b, 'abc' ~* 'B' c, 'abc' !~* 'B' d, ~5 e, 'abc' operator(pg_catalog.~) '^a' collate pg_catalog.default f
select 'abc' similar to 'a%' a, 'abc' similar to 'a.c' b, 'abc' not similar to '_(b|x)c' c, 'a_c' similar to 'a\_c' d, 'abc' similar to 'a\_c' e
select 'a_c' like 'a\_c' a, 'abc' like 'a\_c' b, 'A%' ilike 'a\%' c, 'abc' not like 'a%' d, 'a' = 'A' e, 'a' like 'A' f, 'a' = 'a ' g
select substring('hello', -1, 3) a, substring('hello' from 2 for 2) b, substr('hello', -2) c, substring('hello', null::int, 2) d, format('%s-%s', 'a', 1) e, to_hex(255) f
select quote_ident('a') a, quote_ident('A"b') b, quote_ident('select') c, parse_ident('"A.b".C') d, btrim('xax', 'x') e, lpad('a', 3) f
select "Seq" from readings where "Seq" = any('{1,3}') and "DeviceId" <> all('{nobody}') and not "Seq" = any('{}') order by 1
select i from generate_series(1, 3) i where i::int8 > 5 and false union all select generate_series(1::int8, 2) order by 1
select generate_series('2026-01-01', timestamp '2026-01-02', '12 hours'), generate_series(5::int8, 1, -2)
select repeat('ab', 2), lpad('a', '3', 'x'), rpad('a', 2), format('%5s|100%%', 'a'), '{1,2}'::int[3] as sized

select cast('abcdef' as character varying(3))::text a, 12345::varchar(2)::text b

-- Time
select timestamptz '2026-03-07 10:00Z' at time zone 'UTC+2' a, timestamp '2026-03-07 10:00' at time zone 'Europe/Berlin' b
select date_part('second', "Time") a, date_part('epoch', "Time") b, date_part('dow', "Time") c, (extract(minute from "Time")/2)::float8 d from readings order by "Seq"
select date_trunc('day', "Time") a, "Time"::date b, to_char("Time", 'YYYY-MM-DD"T"HH24:MI:SS.MS Dy Mon') c, "Time" - timestamp '2026-03-01' d from readings order by "Seq"
select date_bin('15 minutes', timestamp '2026-03-07 14:20:00', timestamp '2026-01-01') a, to_date('07/03/2026', 'DD/MM/YYYY') b, to_timestamp(1772892309) c

select "Time"::time a, cast("Time" at time zone 'UTC' as time) b, '10:00'::text::time c from readings order by "Seq"
select date '2026-03-07 +01' a, timestamp '2026-03-07 -05' b, timestamptz '2026-03-07 +05:30' c, timestamptz '2026-03-07 10:00:00 +01' d, date '0044-03-15 BC +01' e

-- A string is read for the type that it is compared with
select "Cost" = '1.254' a, "Cost" > '1.246' b, '1.254' <= "Cost" c, "Cost" in ('1.254', '2.5') d, "Cost" between '1.251' and '25e-1' e, "Cost" = '1.250' f, "Cost" = '1.3' g from readings order by "Seq"
select "Cost" = any('{1.254,2.500}') a, "Cost" is distinct from '1.254' b, case "Cost" when '1.254' then 1 end c, "Cost" not in ('1.254', null), "Temperature" = '20.5' e from readings order by "Seq"
select "Cost" < '1.254' a, sum("Seq") > '1.5' b, (select max("Cost") from readings) = '2.504' c from readings group by "Cost" < '1.254' having count(*) > '0' order by 1
select x = '1.50' a, x in ('a', '1.5', '2026-03-07 +01') b, x < '2026-03-07 10:00+01' c, null = '1.5' d from (values ('1.5'), ('2026-03-07 +01')) t(x)
select "Time" >= '2026-03-08 +01' a, "Time" in ('2026-03-07 19:00-05') b, "Time"::timestamp = '2026-03-08 +01' c, "Time"::date between '0044-03-15 BC +01' and '2026-03-07 -05' d from readings order by "Seq"

-- What reports compute
select extract(dow from "Time")::int a, extract(doy from "Time")::int b, extract(week from "Time")::int c, extract(quarter from "Time")::int d from readings order by "Seq"
select strpos("DeviceId", '2')::int a, position('1' in "DeviceId")::int b, char_length("DeviceId")::int c, left("DeviceId", -1) d, "DeviceId" || "Seq" e from readings order by "Seq"
select "Time" + interval '1 month' a, "Time"::date + 7 b, date_trunc('week', "Time") c, ("Time"::date - date '2026-01-01')::int d from readings order by "Seq"
select date_trunc('day', "Time" at time zone 'UTC') a from readings order by "Seq"
select cast("Temperature" as int) a, cast("Cost" as int) b, cast("Ok" as int) c from readings order by "Seq"
select greatest("Temperature", 21) a, log(100::float8) b, power(2, "Seq")::float8 c, 2 ^ 3::float8 d from readings order by "Seq"
select initcap('pUMP one-a 7b') a, initcap('') b, initcap(null::text) c
select distinct on ("DeviceId") "DeviceId", "Seq" from readings order by "DeviceId", "Temperature" desc
select "Seq", rank() over (order by "Temperature" desc) r, lag("Cost") over (order by "Seq") l from readings order by 1
select string_agg("DeviceId", ',' order by "Temperature" desc) a, bool_and("Ok") b, count(*) filter (where "Ok") c from readings
select "DeviceId", count(*) from readings group by rollup (1) order by 1 desc
select "Seq" from readings order by 1 offset 1 rows fetch first 2 rows only
select make_date(2026, 3, 7) a, date '2026-03-07' + time '10:00' b, timestamp '2026-03-07' - timestamp '2026-01-01 01:00' c
select cast("Temperature" as text) a from readings order by "Seq"
select "Time" + "Seq" * interval '1 day' a from readings order by "Seq"
select stddev("Temperature")::numeric(9, 3) a, variance("Temperature")::numeric(9, 3) b from readings
select regexp_replace("DeviceId", '\d', 'x') a, split_part('a/b', '/', 2) b, concat("DeviceId", null, 1) c from readings order by "Seq"
select '{"a":{"b":1}}'::json -> 'a' ->> 'b' a, '{"a":1}'::json ->> 'a' = '1' b
select sum("Seq"::int) / count(*) a from readings
select 1 as "a%s", 'x' as "a%s", 'y' as "%d"

-- One table's columns, and conditions that only seem to ask for one
select column_name::text, ordinal_position::int, data_type::text, numeric_scale::int from information_schema.columns c where c.table_name = 'readings' and ordinal_position > 1 order by 2
select count(*) from information_schema.columns where table_name = 'nowhere'
select count(*) from information_schema.columns where (table_name = 'nowhere' or table_name = 'readings') and not table_name = 'lines'
select (select count(*) from information_schema.columns c where o.table_name = 'x' and c.table_name like 'readings') n from (select 'x' as table_name) o
select attname::text, attnum, attlen, atttypmod from pg_attribute where attrelid = 'readings'::regclass and attnum > 0 order by 2

-- Mistakes
select * from nowhere
select nothing from readings
select nothing(1)
select "DeviceId", count(*) from readings
select "Seq" from readings a, readings b
select (select "Seq" from readings)
select "DeviceId"::int from readings
select 2147483647 + "Seq"::int from readings
selec 1
select 'open
select E'\xff'
show nothing
select 1/("Seq"-1) from readings order by "Seq"
select 1.5::float8/("Seq"-1) from readings order by "Seq"
select 1%("Seq"-1) from readings order by "Seq"
select 1 from readings where "Seq" = '1.5'
select 1 from readings where "Seq" in ('1', '2.0')
select 1 from readings where "Seq" = any('{1.5}')
select '1.5'::int
