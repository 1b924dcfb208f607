"""Lets the wheel's copy of oneDNN load on GCC 12's C++ runtime, which Python may have loaded.

A second runtime in the process is no way out: the two would share their locales' facets, and crash.
All that oneDNN needs of a newer one is __cxa_call_terminate, so it gets std::terminate instead.
"""

import sys
from pathlib import Path

# Names in the dynamic string table, and the version's ELF hash with the flags that follow it.
EDITS = {
    b"__cxa_call_terminate\0": b"_ZSt9terminatev",
    b"CXXABI_1.3.15\0": b"GLIBCXX_3.4",
    (0x0AFD17F5).to_bytes(6, "little"): (0x08922974).to_bytes(6, "little"),
}

library = Path(sys.argv[1])
content = library.read_bytes()
for old, new in EDITS.items():
    content = content.replace(old, new.ljust(len(old), b"\0"), 1)  # The loader's tables come first.
library.write_bytes(content)
