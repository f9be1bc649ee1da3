"""Input that once switched a check off, or hung the program that read it."""

import signal
import subprocess
import sys


def test_p31_children_of_a_test_can_be_interrupted():
    asks = "import signal; print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)"
    assert subprocess.check_output([sys.executable, "-c", asks], text=True) == "True\n"


def test_p31_that_holds_where_the_tests_start_with_sigint_ignored(request):
    test = f"{__file__}::test_p31_children_of_a_test_can_be_interrupted"
    ignoring = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
    command = [*ignoring, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout


def test_p31_every_test_has_a_time_limit():
    assert signal.getitimer(signal.ITIMER_REAL)[0] > 0
