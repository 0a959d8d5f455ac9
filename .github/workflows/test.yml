name: Test

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, container: "debian:12", run: .ci/run }
          - { os: macos-latest, run: make test-portable }
          - { os: windows-latest, run: make test-portable }
    runs-on: ${{ matrix.os }}
    # The system tests mount a file system of their own.
    container: ${{ matrix.container && fromJSON(format('{{"image":"{0}","options":"--privileged"}}', matrix.container)) || null }}
    defaults:
      run:
        shell: bash
    steps:
      - if: matrix.container
        run: apt-get update && apt-get install --yes git make ca-certificates
      - if: runner.os == 'Windows'
        run: choco install make && git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: ${{ matrix.run }}
      - if: runner.os != 'Windows'
        run: make package
      - if: runner.os != 'Windows'
        uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: build/dist
