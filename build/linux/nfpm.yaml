name: belay
arch: ${ARCH}
version: ${VERSION}
version_schema: none
section: vcs
maintainer: The Belay maintainers
description: |
  Git client for people who work beside AI
  An assistant and outside agents can read a repository and propose
  operations. Only a person can run one, after an exact preview, and
  recovery points bring work back, even after damage from a shell.
license: MIT
depends:
  - git (>= 1:2.39)
  - libc6 (>= ${LIBC})
  - libgtk-3-0
  - libwebkit2gtk-4.1-0
recommends:
  - fonts-noto-cjk
  - xdg-utils
contents:
  - src: build/.cache/package/usr
    dst: /usr
    type: tree
