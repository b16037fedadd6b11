#!/usr/bin/env bash
# Cross-compiles the kernels for 64-bit Windows and tests them under Wine. Run `make windows`, on
# Debian 12 with Python 3.11 and micromamba, after:
#   apt-get install wine wine64 gcc-mingw-w64-x86-64-win32
set -euo pipefail
project=$PWD
root=$project/build/windows/python
site=$root/Lib/site-packages
# Wine's folder has a link to /, which setuptools would follow if it were in the project.
WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINEDEBUG=-all
trap 'rm -rf "$WINEPREFIX"' EXIT

if [ ! -d "$site/numpy" ]; then
    micromamba create --yes --quiet --prefix "$root" --platform win-64 -c conda-forge python=3.11
    # NumPy 1 has 32-bit ints on Windows, which is the harder case.
    .venv/bin/python -m pip install --quiet --target "$site" --only-binary :all: \
        --platform win_amd64 lazy-loader 'numpy<2' tqdm colorama pytest hypothesis
fi

rm -rf "$site/fastpuzzle"
cp -r fastpuzzle "$site"
find "$site/fastpuzzle" -name '*.so' -delete
.venv/bin/python setup.py --version > /dev/null
(echo fastpuzzle/_cyutility; find fastpuzzle -name '*.pyx' | sed 's/.pyx$//') |
    xargs -P "$(nproc)" -I % x86_64-w64-mingw32-gcc -O2 -shared -fwrapv -DMS_WIN64 -static-libgcc \
        -Ifastpuzzle -I"$root/include" "build/cython/%.c" "$root/python311.dll" -o "$site/%.pyd"

# From the top folder, a test's subprocess would import the source, not the Windows build.
cd "$root"
# Wine needs pipes, and not files, as the standard streams.
true | WINEPATH="$root/Library/bin" wine python.exe -m pytest -q -p no:cacheprovider \
    "$project/tests" "$@" 2>&1 | cat
