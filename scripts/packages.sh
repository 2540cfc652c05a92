# Sourced by the other scripts: installs system packages on Debian and its kin, and names them elsewhere.

# The linker that Rust needs, the Vulkan loader, and Mesa's drivers, whose lavapipe serves where there is no GPU.
VULKAN_PACKAGES=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers)
# What winit loads to open a window on X11.
WINDOW_PACKAGES=(libx11-xcb1 libxkbcommon-x11-0 libxcursor1 libxi6)

need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "If a step below fails, install your system's equivalents of these Debian packages: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || {
            echo "As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        }
        as_root=(sudo)
    fi
    echo "Installing system packages: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update --quiet --quiet
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --quiet --quiet --no-install-recommends "${missing[@]}" >/dev/null
}
