#!/usr/bin/env bash
# Cross-compiles the kernels for 64-bit ARM and tests them under emulation. Run `make arm`, on
# Debian 12 with Python 3.11, after:
#   dpkg --add-architecture arm64 && apt-get update
#   apt-get install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
set -euo pipefail
project=$PWD
root=$project/build/arm/root
site=$project/build/arm/site

if [ ! -d "$site" ]; then
    mkdir -p "$root"
    packages=(python3.11-minimal libpython3.11-{minimal,stdlib,dev} libc6 libgcc-s1 libstdc++6
        zlib1g libexpat1 libssl3 libffi8 libbz2-1.0 liblzma5 libuuid1 libsqlite3-0)
    (cd "$root/.." && apt-get download -qq "${packages[@]/%/:arm64}")
    for package in "$root"/../*.deb; do dpkg --extract "$package" "$root"; done
    .venv/bin/python -m pip install --quiet --target "$site" --only-binary :all: \
        --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
        lazy-loader numpy tqdm pytest hypothesis
fi

# The C that Cython wrote is the same for every processor.
rm -rf "$site/fastpuzzle"
cp -r fastpuzzle "$site"
find "$site/fastpuzzle" -name '*.so' -delete
.venv/bin/python setup.py --version > /dev/null
(echo fastpuzzle/_cyutility; find fastpuzzle -name '*.pyx' | sed 's/.pyx$//') |
    xargs -P "$(nproc)" -I % aarch64-linux-gnu-gcc -O2 -shared -fPIC -fwrapv -Ifastpuzzle \
        -I"$root/usr/include/python3.11" -idirafter "$root/usr/include" \
        "build/cython/%.c" -o "$site/%.so"

# The tests that start another Python are left out, as the emulator does not follow them.
cd "$site"
qemu-aarch64 -L "$root" "$root/usr/bin/python3.11" -m pytest -q -p no:cacheprovider \
    -k 'not loads_no' "$project"/tests/{test_promises.py,racks/test_{kernels,questions,rank}.py} \
    "$project"/tests/{blocks/test_block_solver.py,boards,cipher} "$@"
