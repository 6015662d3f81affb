# PyInstaller's recipe for the bundle: see scripts/bundle.
import re
import sys
from importlib.metadata import files
from pathlib import Path

from PyInstaller.depend.bindepend import binary_dependency_analysis
from PyInstaller.utils.hooks import collect_submodules

root = Path(SPECPATH).parent
sys.path[:0] = [str(root), SPECPATH]
from notices import write_notices

notices = Path(workpath) / "THIRD-PARTY-NOTICES.txt"
write_notices(notices)
icon = str(root / "resources" / "icons" / "slopewise.png") if sys.platform != "linux" else None
# chardet's compiled modules share one more, beside the package and named by a hash, which no Python code imports.
chardet_core = [file.name.partition(".")[0] for file in files("chardet") if "__mypyc" in file.name]

analysis = Analysis(
    [str(root / "main.py")],
    pathex=[str(root)],
    datas=[(str(root / "resources"), "resources")],
    hiddenimports=collect_submodules("engine") + collect_submodules("chardet") + chardet_core,
    excludes=[
        *("sklearn", "statsmodels", "glum", "mpmath", "matplotlib", "pyarrow", "openpyxl", "PIL", "tkinter"),
        *("pytest", "hypothesis", "mypy", "setuptools", "pygments", "rich", "numexpr", "pyqtgraph.opengl"),
        *(f"PySide6.Qt{part}" for part in ("Network", "Qml", "Quick", "Sql", "Designer", "Help", "Test")),
    ],
)
UNUSED_QT = re.compile(
    r"Qt6?(Qml|Quick|Network|Pdf|VirtualKeyboard|EglFS|EglFs)|translations|libq(eglfs|vnc|linuxfb|minimal|vkkhr|gtk3)"
    r"|plugins[/\\](tls|networkinformation|generic|egldeviceintegrations)|imageformats[/\\](lib)?q(pdf|tiff|webp|tga|wbmp)"
)
analysis.binaries = [entry for entry in analysis.binaries if not UNUSED_QT.search(entry[0])]
analysis.datas = [entry for entry in analysis.datas if not UNUSED_QT.search(entry[0])]

if sys.platform == "linux":  # drop the system libraries that only the parts left out had needed
    kept = [entry for entry in analysis.binaries if entry[2] == "EXTENSION" or ("/" in entry[0] and entry[2] != "SYMLINK")]
    needed = {Path(entry[0]).name for entry in binary_dependency_analysis(kept, symlink_suppression_patterns=())}
    analysis.binaries = [entry for entry in analysis.binaries if Path(entry[0]).name in needed or "libpython" in entry[0]]

code = PYZ(analysis.pure)
# On Windows a program has either a console or none, so the subcommands get a second one.
consoles = {"slopewise": False, "slopewise-cli": True} if sys.platform == "win32" else {"slopewise": False}
programs = [
    EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="slopewise")
(Path(DISTPATH) / "slopewise" / notices.name).write_bytes(notices.read_bytes())
if sys.platform == "darwin":
    BUNDLE(folder, [(notices.name, str(notices), "DATA")], name="Slopewise.app", icon=icon)
