"""Runs Netlib's testers, from Debian's libblas-test and liblapack-test, on a folder of libraries."""

import sysconfig
from pathlib import Path

from support import need, new_folder, run

SYSTEM = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"))


def with_sizes(text, *lists):
    """An input file opens with its lists of sizes, after their count. Where it has two, each may have its own count."""
    lines, place = text.splitlines(), 1
    for sizes in lists:
        if sizes is lists[0] or "Number" in lines[place]:
            lines[place], place = str(len(sizes)), place + 1
        lines[place], place = " ".join(map(str, sizes)), place + 1
    return "\n".join(lines) + "\n"


def run_tester(program, input_name, libraries, *sizes):
    """Returns all that it printed or wrote."""
    need(str(program))
    env = {"LD_LIBRARY_PATH": str(libraries)}
    for line in run("ldd", program, env=env).splitlines():
        assert str(libraries) in line or not line.strip().startswith(("libblas.", "liblapack.")), line
    folder = new_folder()
    text = with_sizes(program.with_name(input_name).read_text(), *sizes) if input_name else ""
    printed = run(program, cwd=folder, env=env, input=text)
    return printed + "".join(path.read_text() for path in folder.glob("*.out"))
