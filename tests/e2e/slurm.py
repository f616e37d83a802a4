"""A real one-node SLURM, in a network namespace of its own."""

import os
import shutil
import socket
import subprocess
import time

from harness import ENVIRONMENT, PROGRAM
from processes import Namespace
from survival import wait_until

CONFIGURATION = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
SlurmctldLogFile={home}/slurmctld.log
SlurmdLogFile={home}/slurmd.log
MailProg={true}
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SchedulerParameters=sched_interval=1,sched_min_interval=0,batch_sched_delay=0
KillWait=2
MaxArraySize={array_size}
TmpFS={home}
ReturnToService=2
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=localhost NodeHostname={host} NodeAddr=127.0.0.1 CPUs={cpus}
PartitionName=usual Nodes=ALL Default=YES State=UP PriorityTier=1
PartitionName=urgent Nodes=ALL State=UP PriorityTier=2 PreemptMode=OFF
"""
CPUS = 4
MAX_ARRAY_SIZE = 3


class Slurm:
    def __init__(self, home, stack):
        """Everything that it starts ends with `stack`."""
        self.home = home
        self.node = stack.enter_context(Namespace())
        self.environment = ENVIRONMENT | {
            "SLURM_CONF": str(home / "slurm.conf"),
            "EVOCADE_PROGRAM": str(PROGRAM),
            # Shared memory is named for the job's id, which another test's SLURM gives too.
            "OMPI_MCA_btl_vader_backing_directory": str(home),
        }
        host = socket.gethostname().split(".")[0]
        (home / "slurm.conf").write_text(
            CONFIGURATION.format(
                home=home,
                true=shutil.which("true"),
                host=host,
                cpus=CPUS,
                array_size=MAX_ARRAY_SIZE,
            )
        )
        (home / "munge.key").write_bytes(os.urandom(64))
        (home / "munge.key").chmod(0o600)
        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "log", "seed")]
        self.serve(stack, "munged", "--foreground", "--force", f"-S{home}/munge.socket", *files)
        wait_until((home / "munge.socket").exists)
        self.serve(stack, "slurmctld", "-D", "-c")
        self.serve(stack, "slurmd", "-D", "-N", "localhost")
        self.wait_for_answer("idle", "sinfo", "--noheader", "--format=%T")

    def serve(self, stack, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        daemon = subprocess.Popen([*self.node.enter, *command], env=self.environment, **quiet)
        stack.enter_context(daemon)
        stack.callback(daemon.terminate)

    def __call__(self, *command, status=0, env=None):
        result = subprocess.run(
            [*self.node.enter, *map(str, command)],
            env=self.environment | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert status in (None, result.returncode), result.stderr
        return result

    def wait_for_answer(self, answer, *command):
        def answered():
            time.sleep(0.1)
            result = self(*command, status=None)
            return result.returncode == 0 and result.stdout.strip() == answer

        wait_until(answered)

    def wait_until_pending(self, job):
        self.wait_for_answer("PENDING", "squeue", "--noheader", f"--jobs={job}", "--format=%T")

    def submit(self, *command, **options):
        return self(*command, **options).stdout.split()[-1]

    def job(self, job):
        words = self("scontrol", "--oneliner", "show", "job", job).stdout.split()
        return dict(word.split("=", 1) for word in words if "=" in word)

    def restart_at_once(self, job, restarts):
        """SLURM holds a requeued job back for two minutes, until its old credential expires."""
        self.wait_until_pending(job)
        assert self.job(job)["Restarts"] == str(restarts)
        time.sleep(2)  # a new credential must be at least a whole second younger than the old
        self("scontrol", "update", f"JobId={job}", "StartTime=now")

    def wait_until_empty(self):
        self.wait_for_answer("", "squeue", "--noheader")

    def log(self):
        return "".join(path.read_text()[-3000:] for path in self.home.glob("slurm*.log"))

    def cancel_all(self):
        self("scancel", "--me")
        self.wait_until_empty()
