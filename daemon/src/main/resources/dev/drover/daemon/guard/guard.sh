#!/bin/sh
# Drover's guard. It puts the previous config back unless the daemon removes the file "armed" in time.
# It may be killed, or lose its power, at any line: each step leaves a file, and can be run again until it has.
set -u
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C
home=/var/lib/drover/guard
units=/etc/systemd/system
only_below=/

cd "$home" || exit 0
# This sets limit, reason, armed_in, reboots and changes_deployment, and defines set_aside_files, restore_files, restore_system
# and take_actions.
. ./rollback.sh
read -r boot </proc/sys/kernel/random/boot_id

# Steps into the directory of a path, and sets name. It follows no link, since a user may have put one in the way.
enter() {
  case $1 in "$only_below"*) ;; *) return 1 ;; esac
  parent=${1%/*} name=./${1##*/}
  cd -P "${parent:-/}" 2>/dev/null && [ "$PWD" = "${parent:-/}" ]
}

is_directory() { [ -d "$1" ] && [ ! -L "$1" ]; }

relabel() { [ ! -e /sys/fs/selinux/enforce ] || restorecon -F -- "$1"; }

# Copies what is about to be replaced, for the daemon's backups. A second run keeps the first copy.
set_aside() (
  copy=$home/replaced$1
  enter "$1" && { [ -f "$name" ] || [ -L "$name" ]; } && [ ! -e "$copy" ] && [ ! -L "$copy" ] || exit
  mkdir -p "${copy%/*}" && cp -aT "$name" "$home/copying" && mv -T "$home/copying" "$copy"
  rm -f "$home/copying"
)

remove_directory() (
  enter "$1" && is_directory "$name" && rmdir --ignore-fail-on-non-empty "$name"
)

remove() (
  enter "$1" || exit
  if is_directory "$name"; then rmdir --ignore-fail-on-non-empty "$name"; else rm -f "$name"; fi
)

move_into_place() {
  if is_directory "$name"; then rmdir "$name"; fi
  mv -fT .drover-new "$name" && relabel "$1"
  rm -f .drover-new
}

# put PATH COPY
put() (
  enter "$1" && cp -aT --no-preserve=timestamps --remove-destination "$2" .drover-new && move_into_place "$1"
)

# put_hard_link PATH TARGET
put_hard_link() (
  enter "$1" && ln -fT "$2" .drover-new && move_into_place "$1"
)

# set_owner_and_mode PATH OWNER MODE. It goes through a descriptor, so that nothing can be swapped in meanwhile.
set_owner_and_mode() (
  enter "$1" && { [ -f "$name" ] || [ -d "$name" ]; } || exit
  exec 4<"$name"
  [ "$(readlink /proc/self/fd/4)" = "$1" ] && chown "$2" /proc/self/fd/4 && chmod "$3" /proc/self/fd/4
)

# put_directory PATH OWNER MODE
put_directory() (
  enter "$1" || exit
  is_directory "$name" || { rm -f "$name" && mkdir -m 700 "$name" && relabel "$1"; }
  set_owner_and_mode "$@"
)

# Removes the links that enable a unit: by its own name, as an instance of it, or as an alias. A mask stays.
disable_unit() {
  for link in "$units"/* "$units"/*.wants/* "$units"/*.requires/* "$units"/*.upholds/*; do
    [ -L "$link" ] && target=$(readlink "$link") && [ "$target" != /dev/null ] || continue
    if [ "${link##*/}" = "$1" ] || [ "${target##*/}" = "$1" ]; then
      rm -f "$link"
      [ "${link%/*}" = "$units" ] || rmdir --ignore-fail-on-non-empty "${link%/*}"
    fi
  done
}

# enable_link PATH TARGET
enable_link() { mkdir -p "${1%/*}" && ln -sfT -- "$2" "$1"; }

# Nothing may keep the guard from its next step.
run() { timeout --kill-after=10 900 "$@"; }

# The bad reload may have killed it.
reload_unit() {
  case $(systemctl is-active -- "$1") in
    active) run systemctl reload -- "$1" ;;
    failed) restart_unit "$1" ;;
  esac
}

restart_unit() {
  [ "$(systemctl show --value --property=NeedDaemonReload -- "$1")" = no ] || run systemctl daemon-reload
  case $(systemctl show --value --property=LoadState -- "$1") in
    not-found | masked) run systemctl stop -- "$1" ;;
    *) systemctl reset-failed -- "$1"; run systemctl restart -- "$1" ;;
  esac
}

daemon_is_writing() {
  writer=$(cat /run/drover-guard.writer 2>/dev/null) && [ "$(cat "/proc/$writer/comm" 2>/dev/null)" = java ]
}

# note FILE TEXT
note() { printf '%s\n' "$2" >"$1.new" && sync "$1.new" && mv "$1.new" "$1" && sync .; }

# "elapsed" grows by a byte each second, so the count outlasts a boot and ignores the clock. The daemon removes it to renew.
count_down() {
  exec 3>>elapsed
  seconds=$(wc -c <elapsed)
  while [ -e armed ]; do
    if daemon_is_writing; then busy=true; else busy=false; fi
    [ -e elapsed ] || { exec 3>>elapsed; seconds=0; }
    if [ "$seconds" -ge "$limit" ] && ! $busy; then
      mv armed fired && sync . && return
    fi
    sleep 1
    printf . >&3
    seconds=$((seconds + 1))
  done
}

# After a power cut the guard may be ahead of the mounts of /boot or /srv. A mount that hangs may be the very fault.
await_mounts() {
  tries=0
  while [ "$tries" -lt 120 ] && [ -n "$(timeout 5 systemctl show --value --property=Job local-fs.target)" ]; do
    sleep 1
    tries=$((tries + 1))
  done
}

restore() {
  while daemon_is_writing; do sleep 1; done
  printf '%s\n' "$reason"
  await_mounts
  set_aside_files
  timeout 120 sync --file-system .
  # The daemon has set this room aside for an undo on a full disk.
  rm -f ../reserve
  [ -e failing ] || timeout 30 systemctl list-units --plain --no-legend --state=failed,activating >failing
  restore_files
  restore_system
  timeout 120 sync
  note restored "$boot" || exit 1
}

bring_into_force() {
  if [ "$(cat restored)" = "$boot" ]; then
    if ! $reboots; then
      take_actions
    elif [ "$armed_in" != "$boot" ]; then
      timeout 30 journalctl --sync
      # Not "systemctl reboot", which asks logind over D-Bus. Either may be what is broken.
      systemctl start --no-block --job-mode=replace-irreversibly reboot.target
      sleep 60
      exit 1
    fi
  fi
  note undone "$boot $(cut -d' ' -f1 /proc/uptime)" || exit 1
}

if [ "${1-}" = early ]; then
  # The deployment that an image host goes back to has its own /etc, which is where the update wrote.
  if $changes_deployment && [ -e restored ] && [ ! -e undone ] && [ "$(cat restored)" != "$boot" ]; then
    only_below=/etc/
    restore_files
    systemctl daemon-reload
  fi
  exit 0
fi

[ ! -e armed ] || count_down
if [ -e fired ]; then
  [ -e restored ] || restore
  [ -e undone ] || bring_into_force
fi
[ -e "$home/armed" ] || rm -f "$units/sysinit.target.wants/drover-guard.service" "$units/drover-guard.service"
