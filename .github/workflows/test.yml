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
          - { os: macos-latest, run: make test-portable && build/smoke }
          - { os: windows-latest, run: make test-portable && build/smoke }
    runs-on: ${{ matrix.os }}
    # The system tests mount file systems of their own, some on loop devices.
    container: ${{ matrix.container && fromJSON(format('{{"image":"{0}","options":"--privileged --volume /dev:/dev"}}', matrix.container)) || null }}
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
      # The Windows installer is made on Linux. The installers are tried even if a test has failed.
      - if: ${{ !cancelled() && runner.os != 'Windows' }}
        run: make package
      - if: ${{ !cancelled() && runner.os != 'Windows' }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: build/dist

  install-macos:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: macOS
          path: dist
      - run: sudo installer -pkg dist/*.pkg -target /
      - name: The command line is found in a new terminal
        run: env -i HOME="$HOME" zsh -l -c 'belay-cli --version'
      - run: build/smoke /Applications/Belay.app/Contents/MacOS
      - name: The window opens from the Finder
        run: |
          open -a /Applications/Belay.app
          for _ in $(seq 60); do
            grep -qs "the first frame is shown" ~/Library/Caches/belay/belay.log && exit
            sleep 1
          done
          exit 1

  install-windows:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: windows-latest
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: Linux
          path: dist
      - run: Start-Process -Wait (Get-Item dist\*-setup.exe) /S
      - name: The command line is found in a new terminal
        run: |
          $env:Path = [Environment]::GetEnvironmentVariable("Path", "User")
          belay-cli --version
      - run: build/smoke "$LOCALAPPDATA/Programs/Belay"
        shell: bash
      - name: The window opens from the Start menu
        run: |
          explorer.exe "$env:AppData\Microsoft\Windows\Start Menu\Programs\Belay.lnk"
          foreach ($second in 1..60) {
            Start-Sleep 1
            $log = Get-Content "$env:LocalAppData\belay\belay.log" -ErrorAction Ignore
            if ($log -match "the first frame is shown") { exit 0 }
          }
          exit 1
