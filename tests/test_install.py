import functools
import os
import shutil
import tarfile
import unittest

from support import BUILD, CC, CORES, PROGRAMS, SOURCE, attempt, need, new_folder, run

LEAST_SQUARES = """
    void dgels_(char *, int *, int *, int *, double *, int *, double *, int *, double *, int *, int *, long);
    int main(void) { double a = 2, b = 6, work[2]; int one = 1, two = 2, info;
                     dgels_("N", &one, &one, &one, &a, &one, &b, &one, work, &two, &info, 1); return b != 3; }"""


@functools.cache
def installed():
    """From a clone of a repository made of the source tarball, which is then deleted. Returns the prefix."""
    need("git")
    run("make", "dist")
    work, prefix = new_folder(), new_folder()
    with tarfile.open(next(BUILD.glob("attune-*.tar.gz"))) as archive:
        run("tar", "-xf", archive.name, "--strip-components=1", cwd=work)
    identity = "-c", "user.name=test", "-c", "user.email=test@localhost"
    for command in (
        ["init", "-q"],
        ["add", "."],
        [*identity, "commit", "-qm", "all"],
        ["clone", "-q", work.as_uri(), "my clone"],
    ):
        run("git", *command, cwd=work)
    run("./configure", f"--prefix={prefix}", "--isa=portable", "CFLAGS=-O1 -DUNROLLED=", cwd=work / "my clone")
    run("make", f"-j{CORES}", "install", cwd=work / "my clone")
    shutil.rmtree(work)
    return prefix


def pkg_config(*options):
    need("pkg-config")
    return run("pkg-config", *options, env={"PKG_CONFIG_PATH": f"{installed()}/lib/pkgconfig"}).split()


def compiled(source, *flags):
    program = new_folder() / "program"
    run(*CC, *pkg_config("--cflags", "attune-blas"), "-xc", "-", "-xnone", *flags, "-o", program, input=source)
    return program


def check_solver(program):
    done = attempt(program, env={"ATTUNE_VERBOSE": "1"})
    assert "attune: dposv" in done.stderr and done.stdout.split() == ["0", "1.0", "2.0", "25.0"], done


class Install(unittest.TestCase):
    def test_the_drop_in_names_have_their_own_folder(self):
        self.assertEqual({path.name for path in (installed() / "lib").iterdir()}, {"attune", "pkgconfig"})
        self.assertIn(f"{installed()}/lib/attune\n", run(installed() / "bin/attune", "info"))
        self.assertTrue((installed() / "share/man/man1/attune.1").exists())

    def test_c_shared_and_static(self):
        client = new_folder() / "client"
        run(*CC, PROGRAMS / "client.c", *pkg_config("--cflags", "--libs", "attune-blas"), "-ldl", "-o", client)
        self.assertEqual(run(client), f"19 22 43 50\n{installed()}/lib/attune/libblas.so.3\n")
        static = [
            flag.replace("-lblas", "-l:libblas.a")
            for flag in pkg_config("--static", "--cflags", "--libs", "attune-blas")
        ]
        run(*CC, PROGRAMS / "client.c", *static, "-ldl", "-o", client)
        self.assertEqual(run(client), "19 22 43 50\n")

    def test_gfortran(self):
        need("gfortran")
        program = new_folder() / "solve"
        run("gfortran", SOURCE / "examples/fortran/solve.f90", *pkg_config("--libs", "attune-blas"), "-o", program)
        check_solver(program)

    def test_a_static_fortran_program_ends_well(self):
        need("gfortran")
        program, flags = new_folder() / "solve", pkg_config("--static", "--libs", "attune-lapack")
        run("gfortran", "-static", SOURCE / "examples/fortran/solve.f90", *flags, "-o", program)
        self.assertEqual(run(program).split(), ["0", "1.0", "2.0", "25.0"])

    def test_a_static_program_may_define_a_routine_itself(self):
        own = (
            "double ddot_() { return 7; } int main() { return ddot_() != 7 || cblas_dasum(1, &(double){-2}, 1) != 2; }"
        )
        program = compiled(f"#include <cblas.h>\n{own}", f"{installed()}/lib/attune/libblas.a")
        self.assertEqual(attempt(program).returncode, 0)

    def test_lapacke_reaches_us_whichever_header_comes_first(self):
        need("/usr/include/lapacke.h")
        main = """int main(void) { double a = 16; int one = 1, info; dpotrf_("L", &one, &a, &one, &info);
                                   return LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', 1, &a, 1) || a != 2; }"""
        headers = ["#include <attune_fortran.h>\n", "#include <lapacke.h>\n"]
        libraries = "-Wl,--as-needed", "-llapacke", *pkg_config("--libs", "attune-lapack")
        for order in (headers, headers[::-1]):
            run(compiled("".join(order) + main, *libraries))
        indirect = compiled(headers[1] + main.replace('dpotrf_("L", &one, &a, &one, &info);', "a = 4;"), *libraries)
        self.assertIn("attune: dpotrf", attempt(indirect, env={"ATTUNE_VERBOSE": "1"}).stderr)

    def test_nothing_needs_a_folder_of_the_compilers(self):
        for path in [*installed().glob("lib/attune/*.so*"), *installed().glob("bin/*")]:
            self.assertNotRegex(run("readelf", "-d", path), r"PATH\).*[\[:]/")
            self.assertNotIn("not found", run("ldd", "-r", path))

    def test_cmake_find_blas(self):
        need("gfortran", "cmake")
        folder, path = new_folder(), f"-DCMAKE_LIBRARY_PATH={installed()}/lib/attune"
        run("cmake", "-S", SOURCE / "examples/cmake", "-B", folder, "-DBLA_VENDOR=Generic", path)
        run("cmake", "--build", folder)
        check_solver(folder / "solve")

    def test_cmake_find_lapack_shared_and_static(self):
        need("cmake", f"{installed()}/lib/attune/liblapack.so")
        source = new_folder()
        (source / "main.c").write_text(LEAST_SQUARES)
        (source / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 4.4)\nproject(main C)\nfind_package(LAPACK REQUIRED)\n"
            "add_executable(main main.c)\ntarget_link_libraries(main LAPACK::LAPACK)\n"
        )
        for static in ("OFF", "ON"):
            options = "-DBLA_VENDOR=Generic", f"-DBLA_STATIC={static}", f"-DCMAKE_LIBRARY_PATH={installed()}/lib/attune"
            run("cmake", "-S", source, "-B", source / static, *options)
            run("cmake", "--build", source / static)
            done = attempt(source / static / "main", env={"ATTUNE_VERBOSE": "1"})
            self.assertEqual((done.returncode, "attune: dgels " in done.stderr), (0, True))
            self.assertEqual("liblapack.so" in run("ldd", source / static / "main"), static == "OFF")

    def test_openblas_spellings(self):
        source = """#include <cblas_64.h>
            int main(void) { double x[] = {3, 4}; openblas_set_num_threads(3);
                             return cblas_dnrm264_(2, x, 1) != 5 || openblas_get_num_threads() != 3; }"""
        run(compiled(source, *pkg_config("--libs", "attune-blas")))

    def test_one_install_serves_an_older_processor_and_uninstall_leaves_no_file(self):
        root = new_folder() / "a stage"
        run("make", "install", f"DESTDIR={root}")
        attune = next(root.rglob("bin/attune"))
        self.assertEqual(
            run(attune, "info").split("instructions")[1],
            run(BUILD / "bin/attune", "info").split("instructions")[1]
            + next((f"report: {path}\n" for path in root.rglob("report.html")), ""),
        )
        self.assertIn("answers: right", run(attune, "check"))
        self.assertIn("prepend-path LD_LIBRARY_PATH", next(root.rglob("modulefiles/attune/*")).read_text())
        if shutil.which("qemu-x86_64") and list(root.rglob("glibc-hwcaps")):
            self.assertIn("instructions: portable", run("qemu-x86_64", "-cpu", "Nehalem", attune, "info"))
        self.assertTrue(list(root.rglob("libblas.a")))
        run("make", "uninstall", f"DESTDIR={root}")
        self.assertEqual([path for path in root.rglob("*") if not path.is_dir()], [])

    def test_the_package_registers_and_removes_its_alternatives(self):
        need("dpkg-shlibdeps")
        run("make", "deb")
        root, package = new_folder(), next(BUILD.glob("attune_*.deb"))
        for folder in ("var/lib/dpkg/updates", "var/lib/dpkg/alternatives", "etc/alternatives", "var/log"):
            (root / folder).mkdir(parents=True)
        dpkg = "dpkg", f"--root={root}", f"--log={root}/log", "--force-script-chrootless,not-root,depends"
        env = {"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}
        run(*dpkg, "--install", package, env=env)
        targets = [os.readlink(link) for link in root.glob("etc/alternatives/libblas.so.3-*")]
        self.assertTrue(any(target.endswith("/attune/libblas.so.3") for target in targets), targets)
        for name in ("cblas.h", "blas.pc", "libblas.a", "lapack.pc", "liblapack.a"):
            target = os.readlink(next(root.glob(f"etc/alternatives/{name}-*")))
            self.assertTrue((root / target.lstrip("/")).is_file() and next(root.glob(f"usr/**/{name}")), name)
        for tuned in root.glob("usr/lib/*/attune/glibc-hwcaps/*/libblas.so.3"):
            self.assertTrue((tuned.parents[3] / tuned.relative_to(tuned.parents[2])).is_symlink())
        run(*dpkg, "--purge", "attune", env=env)
        self.assertEqual([*root.glob("etc/alternatives/*"), *root.rglob("libblas*")], [])
