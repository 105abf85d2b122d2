"""The reference data. Tests that read it are marked `corpus`."""

from benchmarks.installation import ROOT, SHARED

__all__ = ["DATA", "PDNC", "ROOT", "SCORER", "SHARED", "TEXTS"]

DATA = SHARED / "data"
PDNC = DATA / "pdnc" / "data"
TEXTS = DATA / "texts"
SCORER = SHARED / "score.py"
