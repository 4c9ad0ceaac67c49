# shellcheck shell=bash
# What tools/run and .ci/run share: packages, build folders, CTest and Wine.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${FASTPICK_BUILD_DIR:-$root/build}")
precompile=-DCMAKE_PROJECT_fastpick_INCLUDE=$root/tools/cmake/precompile.cmake

# shellcheck disable=SC2034 # read by the scripts that source this file
hide_installed_simde='-DCMAKE_IGNORE_PATH=/usr/include;/usr/local/include'

core_packages=(gcc libc6-dev cmake ninja-build pkg-config libsimde-dev libstb-dev libcglm-dev
    libjsmn-dev)
model_packages=(g++ libassimp-dev libminizip-dev libmeshoptimizer-dev zlib1g-dev
    glmark2-data assimp-testmodels)
graphics_packages=(libgl1 libglx-mesa0 libgl1-mesa-dri fonts-dejavu-core)
bench_packages=(libbenchmark-dev libbullet-dev libfcl-dev)
# shellcheck disable=SC2034 # read by the scripts that source this file
test_packages=("${core_packages[@]}" "${model_packages[@]}" "${graphics_packages[@]}"
    "${bench_packages[@]}" libcriterion-dev libsdl2-dev draco gltfpack jq xvfb xauth xdotool)

say() {
    echo "fastpick: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# Installs those of the given Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian, so I assume that you have its equivalents of: $*"
        return
    fi
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package in "$@"; do
        if [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null | sort -u |
            grep -cx installed) == 0 ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    say "installing ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo "${as_root[@]}")
    fi
    # One unreachable source fails the update; the install says whether that mattered.
    "${as_root[@]}" apt-get update -qq >&2 || true
    quietly "${as_root[@]}" apt-get install -y --no-install-recommends "${missing[@]}" ||
        die "could not install ${missing[*]}"
}

# install_from_conda_forge NAME PACKAGE...: makes the environment $build/conda/NAME, once.
install_from_conda_forge() {
    local prefix=$build/conda/$1
    [[ $(cat "$prefix/packages" 2>/dev/null) != "${*:2}" ]] || return 0
    command -v micromamba >/dev/null ||
        die "this needs conda-forge's ${*: -1}: install micromamba, put it on PATH, and run this again"
    say "installing ${*: -1} from conda-forge into $prefix"
    rm -rf "$prefix"
    quietly micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge \
        "${@:2}" || die "could not install ${*: -1}"
    echo "${*:2}" >"$prefix/packages"
}

# Puts Emscripten on PATH, with the Node.js, Clang 21, clang-cl and LLD that come with it.
use_emscripten() {
    install_from_conda_forge emscripten emscripten=4.0.9
    PATH=$build/conda/emscripten/bin:$PATH
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# configure PRESET [CMAKE_ARGUMENT...]
configure() {
    cmake -S "$root" --preset "$1" -B "$build/$1" "$precompile" "${@:2}" >&2
}

# compile PRESET [TARGET...]
compile() {
    cmake --build "$build/$1" --parallel "$(nproc)" ${2:+--target} "${@:2}" >&2
}

# run_tests PRESET [CTEST_ARGUMENT...]: CTest counts programs, so add the count of their cases.
run_tests() {
    ctest --test-dir "$build/$1" --output-on-failure --no-tests=error --parallel "$(nproc)" "${@:2}"
    awk '/^[0-9]+\/[0-9]+ Test: / { name = $3; cases[name] = 1 }
         /Synthesis: Tested:/ { sub(/.*Passing: /, ""); cases[name] = $1 }
         /^[0-9]+ passed, 0 failed/ { cases[name] = $1 }
         END { for (name in cases) total += cases[name]; print total " passed, 0 failed" }' \
        "$build/$1/Testing/Temporary/LastTest.log"
}

# A Wine prefix of our own, which asks no questions and leaves the desktop's menus alone.
prepare_wine() {
    export WINEPREFIX=$build/wine WINEDEBUG=-all
    export WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d'
    if [[ ! -d $WINEPREFIX ]]; then
        say "making a Wine prefix in $WINEPREFIX"
        quietly wineboot --init
        wineserver --wait
    fi
}
