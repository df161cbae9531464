import functools
import os
import platform
import shutil
import unittest

from support import BUILD, CC, PROGRAMS, SOURCE, Build, attempt, new_folder, refusal, run, source_link


def refused_options(*options):
    return refusal(source_link() / "configure", *options, cwd=new_folder())


class Configure(unittest.TestCase):
    def test_summary_says_what_a_missing_library_would_add(self):
        summary = Build("--without-hwloc").summary
        self.assertRegex(summary, r"hwloc +missing, would add declared caches")

    def test_summary_gives_the_line_that_installs(self):
        self.assertRegex(Build("MPICC=no-such-mpicc").summary, r"apt-get install.* libopenmpi-dev")

    def test_install_deps_asks_apt_for_what_is_missing(self):
        tools = new_folder()
        (tools / "apt-get").write_text(f'#!/bin/sh\necho "$@" >>{tools}/asked\n')
        (tools / "sudo").write_text('#!/bin/sh\nexec "$@"\n')
        for tool in tools.iterdir():
            tool.chmod(0o755)
        path = {"PATH": f"{tools}:{os.environ['PATH']}"}
        run(source_link() / "configure", "--install-deps", "MPICC=no-such-mpicc", cwd=new_folder(), env=path)
        self.assertRegex((tools / "asked").read_text(), r"update\ninstall .*libopenmpi-dev")

    def test_packaging_options_are_accepted(self):
        options = ["--prefix=/usr", "--libdir=${prefix}/lib/multiarch", "--sysconfdir=/etc", "--runstatedir=/run"]
        build = Build(*options, "--build=any-linux-gnu", "--disable-option-checking", "--disable-silent-rules")
        self.assertEqual(build.make("--eval=show: ; @echo $(libdir)", "show"), "/usr/lib/multiarch\n")

    def test_gnu_options_are_accepted(self):
        folder, source = new_folder(), source_link()
        shutil.copy(source / "configure", folder)
        options = f"--srcdir={source}", "--enable-shared", "--with-frob=yes", "--with-papi=no"
        done = attempt("sh", "configure", *options, cwd=folder)
        self.assertIn("unrecognized options: --enable-shared --with-frob=yes", done.stderr)
        self.assertRegex(done.stdout, "papi +missing")
        self.assertEqual((folder / "Makefile").read_text(), f"include {source}/Makefile\n")
        self.assertRegex(run(source / "configure", "--version"), r"^Attune configure \d+\.\d+\.\d+\n$")

    def test_an_old_compiler_is_refused_with_a_way_out(self):
        message = refused_options(f"CC={' '.join(CC)} -w -U__GNUC__ -D__GNUC__=12 -U__clang__")
        self.assertRegex(message, "too old(.|\n)*needs GCC 16.*--install-deps.*conda-forge")

    def test_bad_options_name_the_cause(self):
        foreign = "avx2" if platform.machine() == "aarch64" else "neon"
        for option, message in {
            "--isa=mmx": "is not one of avx512",
            f"--isa={foreign}": "needs a compiler for",
            "--frobnicate": "unknown option",
            "CFLAGS=-O2 -ffast-math": "allows wrong answers",
            "CC=no-such-compiler": "needs GCC 16",
            "PYTHON=no-such-python": "needs Python",
        }.items():
            self.assertIn(message, refused_options(option))


ONE_LIBRARY = "-j4", "PRECISIONS=d", "build/lib/libblas.so.3"


@functools.cache
def copied_tree():
    """Built in the tree, with no configure first, under a path with a space."""
    tree = new_folder() / "my attune"
    shutil.copytree(SOURCE, tree, ignore=shutil.ignore_patterns("build", "results", "config.*", ".*"))
    run("make", *ONE_LIBRARY, cwd=tree, env={"CFLAGS": "-O0 -DUNROLLED="})
    return tree


class Make(unittest.TestCase):
    def test_a_program_links_with_lblas(self):
        client = new_folder() / "client"
        paths = f"-I{BUILD}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib"
        run(*CC, PROGRAMS / "client.c", *paths, "-lblas", "-ldl", "-o", client)
        done = attempt(client)
        self.assertEqual(done.stdout, f"19 22 43 50\n{BUILD}/lib/libblas.so.3\n")
        self.assertIn("argument 4 of cblas_dgemm", done.stderr)

    def test_a_second_make_does_nothing(self):
        run("sh", "config.status", cwd=copied_tree())
        self.assertNotRegex(run("make", *ONE_LIBRARY, cwd=copied_tree()), "compile|link|generate")

    def test_a_changed_header_rebuilds_what_includes_it(self):
        (copied_tree() / "kernels/level3/partitioned.h").touch()
        made = run("make", *ONE_LIBRARY, cwd=copied_tree())
        self.assertIn("kernels/d/level3/partitioned.o", made)
        self.assertIn("link", made)
        self.assertNotIn("product_tiles", made)

    def test_a_changed_generator_rebuilds_what_it_changes(self):
        settings = copied_tree() / "gen/settings.py"
        settings.write_text(settings.read_text().replace('"prefetch": 0,', '"prefetch": 5,'))
        made = run("make", *ONE_LIBRARY, cwd=copied_tree())
        self.assertIn("gen/d/tuned.o", made)
        self.assertNotIn("product_tiles", made)

    def test_distclean_leaves_only_sources(self):
        build = Build()
        build.make("build/gen/sources.stamp")
        build.make("distclean")
        self.assertEqual(list(build.folder.iterdir()), [])
