"""Runs the program that $SPUR_PROGRAM names, in a folder that lasts for one test."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DECKS = ROOT / "inputs/decks"
PROGRAM = os.environ.get("SPUR_PROGRAM", str(ROOT / "build/spur"))


class SpurTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def command(self, *words: str | Path) -> str:
        outcome = subprocess.run(
            words, cwd=self.folder, capture_output=True, text=True, timeout=300
        )
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        return outcome.stdout

    def spur(self, *words: str | Path) -> str:
        return self.command(PROGRAM, *words)
