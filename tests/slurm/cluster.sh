# shellcheck shell=bash
# A real Slurm of one node, which lives in a scratch folder and listens on the loopback alone.

daemons=()

# Takes the seconds to wait at most, then a command.
wait_until() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}

# Takes the port to search from.
free_port() {
  local port=$1
  while grep -qsi ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6; do
    port=$((port + 1))
  done
  echo "$port"
}

write_slurm_conf() {
  local folder=$1 host port
  host=$(uname -n | cut -d. -f1)
  port=$(free_port 26817)
  cat >"$SLURM_CONF" <<END
ClusterName=batchscope
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$(free_port $((port + 1)))
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$folder/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=$host Default=YES
END
}

is_node_idle() {
  [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]
}

is_queue_empty() {
  [[ -z $(squeue --noheader 2>/dev/null) ]]
}

# Takes the folder, then the command.
start_daemon() {
  PATH=$PATH:/usr/sbin "${@:2}" >"$1/$2.log" 2>&1 &
  daemons=($! "${daemons[@]}")
}

# Takes a folder to make.
start_cluster() {
  local folder=$1
  # On a real cluster, these would aim the test's jobs at that one.
  unset "${!SLURM_@}" "${!SBATCH_@}" "${!SCANCEL_@}" "${!SQUEUE_@}" "${!SINFO_@}"
  export SLURM_CONF=$folder/slurm.conf
  mkdir -p "$folder"/{state,spool}
  write_slurm_conf "$folder"
  (umask 077 && head -c 128 /dev/urandom >"$folder/munge.key")

  start_daemon "$folder" munged -F -f --socket="$folder/munge.socket" \
    --key-file="$folder/munge.key" --pid-file="$folder/munged.pid" --seed-file="$folder/munge.seed"
  wait_until 10 test -S "$folder/munge.socket" || true
  start_daemon "$folder" slurmctld -D
  start_daemon "$folder" slurmd -D
  if ! wait_until 60 is_node_idle; then
    tail -n 20 "$folder"/*.log >&2
    echo "Slurm did not start." >&2
    return 1
  fi
}

stop_cluster() {
  ((${#daemons[@]} > 0)) || return 0
  # A job's processes would outlive slurmd.
  scancel --user="$(id -un)" 2>/dev/null || true
  wait_until 30 is_queue_empty || true
  local daemon
  for daemon in "${daemons[@]}"; do
    kill "$daemon" 2>/dev/null || true
    wait "$daemon" || true
  done
  daemons=()
}
