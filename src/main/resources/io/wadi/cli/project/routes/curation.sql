-- Shapes the rows of the dataset. An edit holds for the raw files that come after it.
--
-- raw has a column for each field of a message's body (location.lat is location_lat), and also
-- date, _enqueued_time, _device_id, _file and _line. Name doc to get the whole line as JSON text.
-- Keep date, which the dataset is partitioned by, and _file and _line, which wadi verify matches.
-- For example:
--
--   SELECT deviceId, ts, temperature * 1.8 + 32 AS fahrenheit, [date], _file, _line
--   FROM raw
--   WHERE status <> 'test'
SELECT *
FROM raw
