import zipfile

import pytest

from situate import formats
from situate.limits import Limits


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes, or a dict of members as a ZIP file."""

    def write(name, content):
        path = tmp_path / name
        if isinstance(content, dict):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, data in content.items():
                    archive.writestr(member, data)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def parse(write):
    def parse(name, content, **limits):
        [document] = formats.read(write(name, content), Limits(**limits))
        return document

    return parse
