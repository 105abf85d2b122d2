"""`./run bench NAME [OPTIONS]` runs the `main` of benchmarks/NAME.py."""

import importlib
import sys
from pathlib import Path

names = sorted(
    p.stem for p in Path(__file__).parent.glob("[!_]*.py") if "\ndef main(" in p.read_text("utf-8")
)
if len(sys.argv) < 2 or sys.argv[1] not in names:
    sys.exit(f"Name a benchmark: {', '.join(names)}")
importlib.import_module(f"benchmarks.{sys.argv.pop(1)}").main()
