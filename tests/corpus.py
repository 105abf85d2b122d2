"""Where the reference data lies. It is not part of the project; tests that read it are marked `corpus`."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("QUOTH_SHARED", ROOT.parent / "shared"))
DATA = SHARED / "data"
PDNC = DATA / "pdnc" / "data"
TEXTS = DATA / "texts"
SCORER = SHARED / "score.py"
