"""Progress bars for commands. They show only on a terminal, and vanish when the work is done."""

from functools import partial

from tqdm import tqdm

progress_bar = partial(tqdm, disable=None, leave=False)
reading_bar = partial(progress_bar, desc="Reading", unit=" novels", delay=1)
tables_bar = partial(progress_bar, unit="table", delay=1)
