"""Has this Python import the package from python/src, with the native part that cargo has built."""

import shutil
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "python" / "src"
MODULES = {"lib_native.so": ".abi3.so", "lib_native.dylib": ".abi3.so", "_native.dll": ".pyd"}

for name, ending in MODULES.items():
    if (built := ROOT / "target" / "debug" / name).exists():
        module = SOURCE / "whatholds_guard" / f"_native{ending}"
        # A running process may have the old file mapped.
        module.unlink(missing_ok=True)
        shutil.copy(built, module)
Path(sysconfig.get_path("purelib"), "whatholds_guard.pth").write_text(f"{SOURCE}\n")
