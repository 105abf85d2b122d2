import pytest

pytest.register_assert_rewrite(*(f"tests.sequences.{name}" for name in ("checks", "annotating", "leading")))
