name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.10", "3.11", "3.12", "3.13", "3.14", "3.14t", "3.15", "3.15t"]
        platform:
          - { os: ubuntu-24.04, target: x86_64 }
          - { os: ubuntu-24.04-arm, target: aarch64 }
          - { os: macos-15-intel, target: x86_64 }
          - { os: macos-15, target: aarch64 }
          - { os: windows-2025, target: x64 }
    runs-on: ${{ matrix.platform.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.platform.target }}
          manylinux: auto
          args: --release --locked --out dist --interpreter ${{ matrix.python }}
      - name: Install and run the wheel
        shell: bash
        run: |
          python -m pip install dist/*.whl
          cwsrs segment tests/data/format-1/input.txt --pos -m tests/data/format-1/pos.safetensors |
            diff --strip-trailing-cr - tests/data/format-1/pos.expected.txt
          cwsrs segment tests/data/format-1/input.txt --pos
      - name: Run the thread tests
        shell: bash
        run: |
          python -m pip install pytest
          python -m pytest --noconftest tests/test_threads.py
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.platform.os }}-${{ matrix.python }}
          path: dist

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist
