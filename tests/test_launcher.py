import os
import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from engine.launcher import freedesktop, macos

MAIN = Path(__file__).parents[1] / "main.py"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="freedesktop.org menus are Linux's")


def needs(*tools):
    return pytest.mark.skipif(not all(map(shutil.which, tools)), reason=f"needs {' and '.join(tools)}")


@pytest.fixture
def data_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    return tmp_path / "share"


@on_linux
@needs("desktop-file-validate", "update-mime-database", "update-desktop-database")
def test_the_entry_is_valid_claims_projects_and_can_be_removed(data_home):
    subprocess.run([sys.executable, MAIN, "install-launcher"], check=True)
    entry = data_home / freedesktop.ENTRY
    assert subprocess.run(["desktop-file-validate", entry], capture_output=True, check=True).stdout == b""
    assert str(MAIN) in entry.read_text()
    assert "application/x-slopewise:*.slopewise" in (data_home / "mime" / "globs").read_text()
    assert "application/x-slopewise=slopewise.desktop" in (data_home / "applications" / "mimeinfo.cache").read_text()
    subprocess.run([sys.executable, MAIN, "install-launcher", "--remove"], check=True)
    assert not [path for path in data_home.rglob("*") if path.is_file() and b"slopewise" in path.read_bytes()]
    assert not (data_home / freedesktop.ICON).exists()


@on_linux
@needs("gio")
def test_the_entry_starts_a_program_at_an_awkward_path(data_home, tmp_path):
    script, heard = tmp_path / 'my "$app" at 100% \\ it\'s.py', tmp_path / "heard"
    script.write_text(f"import sys, pathlib; pathlib.Path({str(heard)!r}).write_text(sys.argv[1])")
    project = tmp_path / "my work.slopewise"
    subprocess.run(["gio", "launch", freedesktop.install([sys.executable, str(script)]), project], check=True)
    deadline = time.monotonic() + 20
    while not (heard.exists() and heard.read_text()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert heard.read_text() == str(project)


@pytest.mark.skipif(os.name != "posix", reason="the application is a shell script")
def test_the_macos_application_runs_the_command(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    application = macos.install(["echo", "it's $HOME"])
    name = plistlib.loads((application / "Contents" / "Info.plist").read_bytes())["CFBundleExecutable"]
    assert subprocess.check_output([application / "Contents" / "MacOS" / name, "a b"]) == b"it's $HOME a b\n"
    macos.remove()
    assert not application.exists()
