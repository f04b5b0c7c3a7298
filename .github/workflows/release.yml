# Builds and tests the addon on each platform, packs one tarball, and installs that on each.
# It publishes nothing: see "Releasing" in CONTRIBUTING.md.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  NO_COLOR: 1

jobs:
  build:
    name: Build ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy: &platforms
      fail-fast: false
      matrix:
        # Linux is built in an image: one with glibc 2.28, which Node itself needs, or with musl.
        include:
          - { name: linux-x64, runner: ubuntu-24.04, image: quay.io/pypa/manylinux_2_28_x86_64 }
          - {
              name: linux-arm64,
              runner: ubuntu-24.04-arm,
              image: quay.io/pypa/manylinux_2_28_aarch64,
            }
          - { name: musl-x64, runner: ubuntu-24.04, image: "node:22-alpine" }
          - { name: musl-arm64, runner: ubuntu-24.04-arm, image: "node:22-alpine" }
          - { name: macos-x64, runner: macos-15-intel }
          - { name: macos-arm64, runner: macos-15 }
          - { name: windows-x64, runner: windows-2025 }
          - { name: windows-arm64, runner: windows-11-arm }
    env:
      IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: >
          .github/on-platform '
          if command -v apk; then apk add g++ make python3; fi &&
          npm ci --ignore-scripts && npm run build && npm run test:platform'
      - uses: actions/upload-artifact@v4
        with:
          name: prebuild-${{ matrix.name }}
          path: prebuilds
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          # An older npm runs `prepare` in spite of --ignore-scripts, which would replace a prebuild.
          node-version: 24
      - if: github.ref_type == 'tag'
        name: The tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci --ignore-scripts
      - name: The API reference is current
        run: npm run docs && git add --intent-to-add docs && git diff --exit-code docs
      - name: Fetch zstd's sources, for those who compile
        run: node scripts/native-sources.js >/dev/null
      - uses: actions/download-artifact@v5
        with:
          pattern: prebuild-*
          path: prebuilds
          merge-multiple: true
      - run: test "$(find prebuilds -name '*.node' | wc -l)" -eq 8
      - run: npm pack --ignore-scripts && npx publint run --strict sunbear-*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: sunbear-*.tgz

  install:
    name: Install on ${{ matrix.name }}
    needs: pack
    runs-on: ${{ matrix.runner }}
    strategy: *platforms
    env:
      IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      # There would be a build folder if no prebuild had loaded.
      - run: >
          .github/on-platform '
          mkdir project && cd project && echo {} >package.json &&
          npm install ../sunbear-*.tgz && test ! -e node_modules/sunbear/build && ../.ci/size &&
          cp ../examples/trend.js trend.mjs && node trend.mjs'
