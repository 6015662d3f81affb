name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test-and-bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: scripts/test -q
      - run: scripts/bundle
      - if: runner.os == 'Linux'
        run: scripts/test -q tests/test_end_to_end.py
        env:
          SLOPEWISE_PROGRAM: dist/slopewise/slopewise
      # An archive keeps the permissions and links that an artifact would drop.
      - run: tar -czf slopewise.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: slopewise-${{ runner.os }}
          path: slopewise.tar.gz
