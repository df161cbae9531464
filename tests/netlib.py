"""Runs Netlib's testers, from Debian's libblas-test and liblapack-test, on a folder of libraries."""

import sysconfig
from pathlib import Path

from support import need, new_folder, run

SYSTEM = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"))


def run_tester(program, input_name, libraries):
    """Returns all that it printed or wrote."""
    need(str(program))
    env = {"LD_LIBRARY_PATH": str(libraries)}
    for line in run("ldd", program, env=env).splitlines():
        assert str(libraries) in line or not line.strip().startswith(("libblas.", "liblapack.")), line
    folder = new_folder()
    printed = run(program, cwd=folder, env=env, input=program.with_name(input_name).read_text() if input_name else "")
    return printed + "".join(path.read_text() for path in folder.glob("*.out"))
