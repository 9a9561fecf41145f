"""The Windows wheels of neologdn and MeCab need Microsoft's C++ runtime, and do not bring it."""

import sys
from importlib import import_module

_MODULES = ("neologdn", "MeCab")
_INSTALLER = "https://learn.microsoft.com/en-us/cpp/windows/latest-supported-vc-redist"
# The translations cannot be loaded without these modules, so the message holds both languages.
_MISSING = f"""\
PSSAを使うには「Microsoft Visual C++ 再頒布可能パッケージ」が必要です。
インストールしてから、もう一度実行してください。
PSSA needs the Microsoft Visual C++ Redistributable. Install it, then run this again.
  {_INSTALLER}"""


def require_cpp_runtime() -> None:
    for name in _MODULES:
        try:
            import_module(name)
        except ImportError as error:
            if not str(error).startswith("DLL load failed"):  # Python's words, in every language of Windows
                raise
            sys.exit(f"{_MISSING}\n({error})")
