"""The Python module's tests, which PythonTest hands to spark-submit."""

import datetime
import pathlib
import re
import sys
import tempfile
import typing
import unittest

from pyspark.sql import SparkSession, functions

import bloomery

MANUAL = pathlib.Path(sys.argv.pop())
spark = SparkSession.builder.getOrCreate()


def ids(frame):
    return sorted(row.id for row in frame.collect())


class ModuleTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def test_builds_adds_merges_and_applies(self):
        one, other, both = (self.folder / name for name in ("one", "other", "both"))
        rows = spark.range(50)

        bloomery.build(spark.range(10), one, "id", capacity=1000, rate=1e-9, metadata={"a": "b"})
        self.assertEqual(bloomery.add(spark.range(5, 15), one, "id").estimated_keys, 15)
        bloomery.add(spark.range(20, 25), other, "id", capacity=1000, rate=1e-9)
        self.assertEqual(bloomery.merge([one, other], both).estimated_keys, 20)

        held = [*range(15), *range(20, 25)]
        self.assertEqual(ids(rows.where(bloomery.contains([one, other], "id"))), held)
        self.assertEqual(ids(rows.where(bloomery.contains(both, functions.col("id")))), held)
        self.assertEqual(ids(bloomery.look_up_by_segment(rows, both, "x", "id").where("x")), held)
        self.assertEqual(ids(bloomery.semi_join(rows, spark.range(2), one, "id")), [0, 1])
        self.assertEqual(ids(bloomery.anti_join(spark.range(3), spark.range(2), one, "id")), [2])
        self.assertEqual(bloomery.rate([one, other]), 2e-9)

    def test_takes_key_types_and_kinds(self):
        hosts = spark.sql("SELECT * FROM VALUES (1, 'A.Example.'), (2, 'no host') t(id, host)")
        path = self.folder / "hosts"

        with self.assertRaisesRegex(Exception, "no host"):
            bloomery.build(hosts, path, "host", keys="domain")
        stats = bloomery.build(hosts, path, "host", keys="domain", kind="ribbon", skip_invalid=True)

        self.assertEqual(stats.capacity, 1)
        self.assertEqual(ids(hosts.where(bloomery.contains(path, functions.lower("host")))), [1])
        with self.assertRaisesRegex(TypeError, "column's name"):
            bloomery.build(hosts, path, ["id", "host"])

    def test_runs_the_manuals_jobs(self):
        events = self.folder / "events"
        for day, numbers in (("2026-03-01", "1, 2, 2"), ("2026-03-02", "2, 3")):
            frame = spark.sql(f"SELECT explode(array({numbers})) AS event_id")
            frame.write.parquet(f"{events}/{day}")
        blocks = re.findall(r"(?s)```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"))
        daily, stream = (block.replace("s3a://lake", str(self.folder)) for block in blocks)

        for day in ("2026-03-01", "2026-03-02", "2026-03-01"):
            sys.argv[1:] = [day]
            exec(daily, {})
        clean = spark.read.parquet(f"{self.folder}/clean/*")
        self.assertEqual(sorted(row.event_id for row in clean.collect()), [1, 2, 3])
        again = bloomery.unseen(frame, self.folder / "seen", datetime.date(2026, 3, 2), "event_id")
        self.assertEqual([row.event_id for row in again.collect()], [3])

        source = spark.readStream.schema("event_id INT").option("maxFilesPerTrigger", 1)
        names = {"bloomery": bloomery, "events": source.parquet(f"{events}/*")}
        exec(stream, names)
        names["query"].processAllAvailable()
        names["query"].stop()
        clean = spark.read.parquet(f"{self.folder}/live/*")
        self.assertEqual(sorted(row.event_id for row in clean.collect()), [1, 2, 3])
        self.assertIn(names["query"].id, next((self.folder / "seen-live").glob("run-*")).name)

    def test_every_function_has_type_hints(self):
        for name in set(bloomery.__all__) - {"Stats"}:
            self.assertIn("return", typing.get_type_hints(getattr(bloomery, name)))


unittest.main()
