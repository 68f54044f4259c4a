import pytest

from numeric.files import delimited


@pytest.fixture(params=["by rows", "by blocks"])
def engine(request, monkeypatch):
    """A test also runs as if its file were large."""
    if request.param == "by blocks":
        monkeypatch.setattr(delimited, "SMALL_BYTES", 0)
