import errno
import os

import pytest

from engine.files.atomic import atomic_write
from engine.problems import SlopewiseError


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.txt").write_bytes(b"old")
    return tmp_path / "old.txt"


def write(path):
    with atomic_write(path) as stream:
        stream.write(b"new")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")
def test_permissions_and_links_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link.txt")
    link.symlink_to(old)
    write(link)
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_a_full_disk_says_so_and_loses_nothing(old, monkeypatch):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(SlopewiseError, match="No space left"):
        write(old)
    assert (old.read_bytes(), list(old.parent.iterdir())) == (b"old", [old])


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(SlopewiseError, match="read-only"):
        write(old)
    assert old.read_bytes() == b"old"


def test_a_folder_or_a_missing_one_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "new.txt"):
        with pytest.raises(SlopewiseError, match="Could not save"):
            write(path)
