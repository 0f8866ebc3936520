name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  cpu:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run
      - name: Build the GPU bundle
        if: github.event_name == 'push'
        # An artifact keeps no file modes, so the bundle travels as an archive.
        run: |
          source .venv/bin/activate
          python -m tests.gpu.bundle build/gpu
          tar -cf gpu-bundle.tar -C build gpu
      - uses: actions/upload-artifact@v4
        if: github.event_name == 'push'
        with:
          name: gpu-bundle
          path: gpu-bundle.tar
          retention-days: 3

  arm:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - run: scripts/test tests/loading tests/platforms

  windows:
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - run: python -m pip install --editable ".[dev,cudnn]"
      - name: Test, with Microsoft's compiler on PATH for JavaCPP
        shell: cmd
        run: |
          call "%ProgramFiles%\Microsoft Visual Studio\2022\Enterprise\VC\Auxiliary\Build\vcvars64.bat" || exit /b 1
          python -m pytest tests/loading tests/platforms

  gpu:
    # Never for a pull request, which would run a stranger's code on our own machine.
    if: github.event_name == 'push'
    needs: cpu
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: gpu-bundle
      - run: rm -rf gpu && tar -xf gpu-bundle.tar
      - run: python3 gpu/run.py --require-gpu
