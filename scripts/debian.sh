# shellcheck shell=bash
# Packages from Debian. Source common.sh first.

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    say "'$*' needs root, and there is no sudo; ask an administrator to run it"
    return 1
  fi
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# install_packages NAME...: installs those that are missing. Says why and fails if it cannot.
install_packages() {
  local package missing=()
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! is_debian_12; then
    say "this is not Debian 12, so install this system's equivalent of: ${missing[*]}"
    return 1
  fi
  say "installing missing Debian packages: ${missing[*]}"
  # One unreachable third-party source fails the update, yet need not stop the install.
  as_root apt-get -qq update || say "could not update every package list; trying the install"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

listed_mirror() {
  # shellcheck disable=SC2016 # apt expands the format
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

# Prints the address of the Debian mirror that apt uses.
debian_mirror() {
  if [[ -z $(listed_mirror) ]]; then
    say "fetching apt's package lists"
    as_root apt-get -qq update >&2 || true
  fi
  listed_mirror | grep . || {
    say "apt lists no Debian mirror; check its sources and run 'apt-get update'"
    return 1
  }
}

# private_apt DIR ARGUMENT...: apt-get with the sources, lists and cache that DIR holds. It needs
# no root, and leaves the system's own apt state alone.
private_apt() {
  local dir=$1
  shift
  apt-get -qq -oDir::Etc::SourceList="$dir/sources.list" -oDir::Etc::SourceParts=/dev/null \
    -oDir::State::Lists="$dir/lists" -oDir::Cache="$dir/cache" -oAcquire::Languages=none \
    -oAcquire::Retries=3 -oAPT::Sandbox::User="$(id -un)" "$@"
}

# init_private_apt DIR deb|deb-src SUITE...: prepares DIR for private_apt.
init_private_apt() {
  local dir=$1 type=$2 mirror suite
  shift 2
  mirror=$(debian_mirror) || return
  mkdir -p "$dir"/{lists,cache/archives}/partial
  for suite; do
    echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$dir/sources.list"
  private_apt "$dir" update
}
