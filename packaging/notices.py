"""Gathers the licences of everything that the bundle contains."""

import sys
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

PREAMBLE = """\
Slopewise is bundled with the software below.

Qt and Qt for Python (PySide6, shiboken6) are used under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.html). They are separate shared libraries that you may replace, and their
source is at https://code.qt.io. The toolbar icons are Material Design Icons, under the Apache License 2.0.
Shared libraries copied from the building machine's operating system keep their own licences.
"""


def _needed_by(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    for requirement in map(Requirement, distribution(name).requires or []):
        applies = requirement.marker is None or requirement.marker.evaluate({"extra": ""})
        if applies and (package := distribution(requirement.name)).name not in found:
            found[package.name] = package
            _needed_by(package.name, found)
    return found


def write_notices(target: Path) -> None:
    sections = [PREAMBLE]
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        sections += [f"Python\n\n{path.read_text(encoding='utf-8')}" for path in Path(folder).glob("LICENSE.txt")]
    for name, package in sorted(_needed_by("slopewise", {}).items()):
        licence = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
        texts = [
            Path(path.locate()).read_text(encoding="utf-8", errors="replace")
            for path in package.files or []
            if ".dist-info" in str(path) and any(word in str(path).upper() for word in ("LICEN", "COPYING", "NOTICE"))
        ]
        sections.append("\n\n".join([f"{name} {package.version}", licence, *texts]))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(f"\n\n{'=' * 100}\n".join(sections), encoding="utf-8")
