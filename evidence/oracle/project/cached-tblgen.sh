#!/bin/sh
# Runs $ORACLE_TBLGEN, or copies what it wrote when it last had the same
# arguments and .td files. Failures are not kept.
set -eu
root=$(dirname "$0")
for argument; do
  [ "${previous:-}" = -o ] && output=$argument
  previous=$argument
done
key=$({
  echo "$@" | sed "s|$root||g"
  cd "$root" && find . -name '*.td' -print0 | sort -z | xargs -0r sha256sum
} | sha256sum | cut -c-32)
entry=$ORACLE_CACHE/tblgen/$key

if [ -d "$entry" ]; then
  cp "$entry"/* "$(dirname "$output")"
  exit
fi
"$ORACLE_TBLGEN" "$@"
mkdir -p "$entry.$$"
cp "$output" "$entry.$$"
case " $* " in *" -gen-register-info "*) cp "${output%.*}"?*.inc "$entry.$$" ;; esac
mv -T "$entry.$$" "$entry" 2>/dev/null || rm -r "$entry.$$"
