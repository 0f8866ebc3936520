"""Runs a bundle's checks. Exit status: 0 passed or skipped, 1 failed."""

import argparse
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
PATHS = [str(BUNDLE / name) for name in ("", "cudnn", "driver")]
sys.path[:0] = PATHS


def can_run(suite):
    needs = (BUNDLE / suite / "needs.txt").read_text().split()
    missing = [module for module in needs if not find_spec(module)]
    if missing:
        print(f"{suite} is skipped: {', '.join(missing)} is not installed", flush=True)
    return not missing


def main():
    import cudnn_sys
    import harness

    built = sorted({path.parent.name for path in BUNDLE.glob("*/check_*.py")})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(built)}")
    parser.add_argument("--require-gpu", action="store_true", help="fail without a GPU")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(built):
        parser.error(f"this bundle has no suite {', '.join(unknown)}")
    if reason := harness.why_no_gpu():
        print(f"{'failed' if options.require_gpu else 'skipped'}: {reason}")
        return options.require_gpu
    print(f"{harness.use_gpu()}; cuDNN {cudnn_sys.cudnnGetVersion()}", flush=True)
    # Each in a process of its own, since a fault on the GPU spoils the whole context.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(PATHS)}
    command = [sys.executable, "-m", "unittest", "discover", "-v", "-p", "check_*.py"]
    failed = [
        suite
        for suite in options.suites or built
        if can_run(suite)
        and subprocess.run(command, cwd=BUNDLE / suite, env=environment).returncode
    ]
    print(f"failed: {', '.join(failed)}" if failed else "no suite failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
