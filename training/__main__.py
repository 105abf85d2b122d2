"""Train every model on a corpus: `python -m training CORPUS [--out DIR]`. Needs the `training` extra."""

import argparse
import sys
from pathlib import Path

from annotator import formats
from annotator.scheme import InputError
from annotator.suggest import weights
from training.everything import train


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of PDNC folders, or of any annotated format")
    parser.add_argument(
        "--out", type=Path, default=weights.SHIPPED, help="default: the package's own weights"
    )
    parser.add_argument(
        "--without", nargs="*", default=[], metavar="NAME", help="novels to leave out, by folder"
    )
    options = parser.parse_args()
    try:
        readings = [reading for reading in formats.read_all(options.corpus) if reading.book.annotations]
        if unknown := set(options.without) - {reading.name for reading in readings}:
            raise InputError(f"The corpus has no novel {', '.join(sorted(unknown))}.")
        train([reading.book for reading in readings if reading.name not in options.without], options.out)
    except InputError as error:
        sys.exit(str(error))
    print(f"Wrote the weights to {options.out}. Set QUOTH_WEIGHTS to that folder to use them.")


main()
