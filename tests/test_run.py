"""run.py in a toy checkout, with stand-ins for venv and pip so that nothing is downloaded."""

import ast
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

RUN = Path(__file__).parents[1] / "run.py"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in environment is made of a symbolic link")

REPORTER = """
import json, os, sys, time
print(json.dumps([os.path.basename(__file__), os.getcwd(), sys.argv[1:]]), flush=True)
time.sleep(60 if "wait" in sys.argv else 0)
sys.exit(2 if "bad" in sys.argv else 0)
"""
STAND_INS = {
    "companion.py": REPORTER,
    "pytest.py": REPORTER,
    "cv2.py": "import os\nif 'NO_LIBGL' in os.environ: raise ImportError('libGL.so.1: cannot open')",
    "ensurepip.py": "",
    "venv.py": """
import os, pathlib, shutil, sys
if "NO_VENV" in os.environ: sys.exit(1)
folder = pathlib.Path(sys.argv[-1])
if "--clear" in sys.argv: shutil.rmtree(folder, ignore_errors=True)
(folder / "bin").mkdir(parents=True)
(folder / "bin" / "python").symlink_to(sys.executable)
""",
    "pip.py": """
import os, sys
print("pip:", *sys.argv[4:])
if "POWER_CUT" in os.environ: os.kill(os.getppid(), 9)
sys.exit("OFFLINE" in os.environ)
""",
}


class Checkout:
    def __init__(self, home):
        self.home, self.folder = home, home / "Zoë's checkout"
        self.folder.mkdir()
        shutil.copy(RUN, self.folder)
        (self.folder / "pyproject.toml").write_text("[project]")
        (self.folder / "constraints.txt").write_text("av==1")
        (home / "stand-ins").mkdir()
        for name, text in STAND_INS.items():
            (home / "stand-ins" / name).write_text(text)

    def start(self, *arguments, **variables):
        environment = {**os.environ, "COMPANION_EXTRAS": "", "PYTHONPATH": str(self.home / "stand-ins"), **variables}
        command = [sys.executable, self.folder / "run.py", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.home, env=environment, text=True, **pipes)

    def run(self, *arguments, **variables):
        process = self.start(*arguments, **variables)
        output = process.communicate(timeout=60)
        return subprocess.CompletedProcess(arguments, process.returncode, *output)


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path.resolve())


def test_it_tells_the_program_a_command_that_starts_it_again(checkout):
    (checkout.home / "stand-ins" / "companion.py").write_text("import os; print(os.environ['COMPANION_COMMAND'])")
    python, script = shlex.split(checkout.run().stdout)
    assert Path(shutil.which(python)).samefile(sys.executable) and script == str(checkout.folder / "run.py")


def test_it_sets_up_once_and_passes_on_arguments_folder_and_exit_code(checkout):
    (checkout.home / "companion.py").write_text("raise SystemExit('A stray file was run')")
    first = checkout.run("scan", "a b.jpg", "--json")
    assert json.loads(first.stdout) == ["companion.py", str(checkout.home), ["scan", "a b.jpg", "--json"]]
    assert "pip: install --editable . --only-binary :all: --constraint constraints.txt\n" in first.stderr
    second = checkout.run("bad")
    assert (first.returncode, second.returncode, second.stderr) == (0, 2, "")


def test_the_link_to_a_project_in_an_accented_folder_is_plain_ascii(checkout):
    checkout.run()
    link = checkout.folder / ".venv/lib/python3/site-packages/_horse_show_companion.pth"
    link.parent.mkdir(parents=True)
    link.write_bytes(str(checkout.folder).encode())
    checkout.run("test")
    assert (link.parent / link.read_text("ascii")).samefile(checkout.folder)


def test_tests_get_their_extra_which_then_stays(checkout):
    checkout.run(COMPANION_EXTRAS="heic")
    done = checkout.run("test", "-k", "ribbon")
    assert "--editable .[heic,test]" in done.stderr
    assert json.loads(done.stdout) == ["pytest.py", str(checkout.folder), ["-rfEs", "-n", "auto", "-k", "ribbon"]]
    assert checkout.run("demo").stderr == checkout.run("test").stderr == ""


@pytest.mark.parametrize(
    ("change", "afresh"),
    [("pyproject.toml", False), ("constraints.txt", False), ("moved", True), ("interrupted", True)],
)
def test_set_up_is_redone_when_it_must_be(checkout, change, afresh):
    checkout.run()
    (checkout.folder / ".venv" / "old").touch()
    if (checkout.folder / change).exists():
        (checkout.folder / change).write_text("# changed")
    elif change == "moved":
        checkout.folder = checkout.folder.rename(checkout.home / "elsewhere")
    else:
        checkout.run("test", POWER_CUT="1")
    assert "pip: install" in checkout.run().stderr
    assert (checkout.folder / ".venv" / "old").exists() != afresh


def test_an_environment_of_the_users_own_is_not_emptied(checkout):
    python = checkout.folder / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.symlink_to(Path(sys.executable).resolve())
    python.with_name("mine").touch()
    assert checkout.run(OFFLINE="1").returncode == 1
    assert checkout.run().returncode == 0
    assert python.with_name("mine").exists()


@pytest.mark.parametrize(("fault", "remedy"), [("OFFLINE", "needs the internet"), ("NO_VENV", "apt install python3")])
def test_a_failed_set_up_gives_a_remedy_and_is_tried_again(checkout, fault, remedy):
    failed = checkout.run("demo", **{fault: "1"})
    assert (failed.returncode, failed.stdout) == (1, "")
    assert remedy in failed.stderr
    assert checkout.run("demo").returncode == 0


def test_failing_to_add_an_extra_leaves_the_game_playable(checkout):
    checkout.run()
    assert checkout.run("test", OFFLINE="1").returncode == 1
    assert checkout.run("demo", OFFLINE="1").returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs libGL")
def test_without_libgl_the_headless_opencv_is_swapped_in(checkout):
    done = checkout.run(NO_LIBGL="1")
    assert done.returncode == 0
    assert done.stderr.index("pip: uninstall") < done.stderr.index("pip: install --no-deps opencv-python-headless")


def test_two_starts_at_once_share_one_set_up(checkout):
    both = [checkout.start(), checkout.start()]
    assert "".join(process.communicate(timeout=60)[1] for process in both).count("pip: install") == 1
    assert [process.returncode for process in both] == [0, 0]


def test_a_signal_reaches_the_companion_itself(checkout):
    with checkout.start("wait") as process:
        process.stdout.readline()
        process.terminate()
        assert process.communicate(timeout=30)[0] == ""  # no child lives on, holding the pipe
    assert process.returncode == -signal.SIGTERM


def test_an_old_python_is_told_what_is_needed():
    ast.parse(RUN.read_text(encoding="utf-8"), feature_version=(3, 6))
    program = "import runpy, sys; sys.version_info = (3, 8); runpy.run_path(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", program, RUN], capture_output=True, text=True)
    assert done.returncode == 1
    assert "needs Python 3.11" in done.stderr


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_every_library_has_one_tested_version_that_the_project_allows(python, system):
    machine = {"python_version": python, "python_full_version": f"{python}.0", "sys_platform": system}
    lines = RUN.with_name("constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate(machine)]
    project = tomllib.loads(RUN.with_name("pyproject.toml").read_text())["project"]
    del project["optional-dependencies"]["train"]  # Only the finder's training needs it.
    for needed in map(Requirement, sum(project["optional-dependencies"].values(), project["dependencies"])):
        if needed.name != project["name"]:
            tested = [
                bound.version for pin in pins if pin.name == canonicalize_name(needed.name) for bound in pin.specifier
            ]
            assert len(tested) == 1 and tested[0] in needed.specifier, f"Run .ci/pin for {needed}"
