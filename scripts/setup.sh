#!/usr/bin/env bash
# Installs what a fresh clone lacks. With --tests, also the programs that the tests run.
set -euo pipefail
cd "$(dirname "$0")/.."

install_programs() {
  local missing=()
  has() { command -v "$1" >/dev/null; }

  has git || missing+=(git)
  has pgrep || missing+=(procps)
  has msgfmt || missing+=(gettext)
  has xmllint || missing+=(libxml2-utils)
  has ffmpeg || missing+=(ffmpeg)
  has espeak-ng || missing+=(espeak-ng)
  has chromium || missing+=(chromium)
  has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || missing+=(postgresql)

  # The libraries that judge what Dragoman writes.
  has javac || missing+=(default-jdk-headless)
  [ -x /usr/lib/qt6/bin/lrelease ] || has lrelease || missing+=(qt6-l10n-tools)
  has aapt2 || missing+=(aapt)
  ruby -e 'require "i18n"' 2>/dev/null || missing+=(ruby ruby-i18n)
  /usr/bin/python3 -c 'import docutils' 2>/dev/null || missing+=(python3-docutils)
  echo '[]' | php test/judges/consumers/show.php symfony &>/dev/null ||
    missing+=(php-{cli,mbstring,xml,illuminate-translation} php-symfony-{config,translation,yaml})

  [ ${#missing[@]} -gt 0 ] || return 0

  if ! has apt-get; then
    echo "The tests need these packages. Install them and run again: ${missing[*]}" >&2
    exit 1
  fi

  local as_root=()
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

[ "${1:-}" != --tests ] || install_programs
node scripts/setup.js
