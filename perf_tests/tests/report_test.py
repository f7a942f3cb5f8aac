"""Tests of report.py. format_1.json is a run as the first release wrote it."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
STORED = HERE / "format_1.json"
sys.path.insert(0, str(HERE.parent))
import report  # noqa: E402


def run(*arguments):
    return subprocess.run([sys.executable, HERE.parent / "report.py", *arguments],
                          capture_output=True, text=True, check=False)


class Report(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.document = json.loads(STORED.read_text())

    def saved(self, text=None):
        path = self.folder / "run.json"
        path.write_text(json.dumps(self.document) if text is None else text)
        return path

    def test_curves_are_nanoseconds_per_key(self):
        expected = {}
        for entry in self.document["benchmarks"]:
            points = expected.setdefault(entry["name"].split("/")[7], {})
            points[entry["length"]] = 1000 * entry["real_time"] / entry["keys"]
        self.assertEqual(report.panels_of(report.read_run(STORED), None),
                         {"custom sort f32": expected})

    def test_plot_names_every_contender(self):
        picture = self.folder / "plot.svg"
        self.assertEqual(run("plot", STORED, picture).returncode, 0)
        for contender in ("ordo", "copy", "std_sort"):
            self.assertIn(f"<!-- {contender} -->", picture.read_text())

    def test_compare_marks_only_what_slowed(self):
        self.assertEqual(run("compare", STORED, STORED).returncode, 0)
        for entry in self.document["benchmarks"][:2]:
            entry["real_time"] *= 2
        result = run("compare", STORED, self.saved())
        self.assertEqual(result.returncode, 1)
        self.assertEqual(result.stdout.count("2.00 SLOWER"), 1)
        self.assertIn("1 of 2 slower", result.stdout)

    def test_bad_files_are_refused_with_their_cause(self):
        text = STORED.read_text()
        for damaged, cause in ((text[:-40], "not whole JSON"), ("[]", "did not write it"),
                               (text.replace('_format": "1', '_format": "9'), "format is 9"),
                               (text.replace("real_time", "x"), "'real_time' is missing")):
            result = run("compare", STORED, self.saved(damaged))
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)
        self.assertIn("No such file", run("plot", self.folder / "none", "plot.png").stderr)


if __name__ == "__main__":
    unittest.main()
