// What the commands print that people run to check a network, and paste beside its logs.
import type { Phrase } from '../phrase';

export const COMMANDS: readonly Phrase[] = [
  {
    id: 'command.sudo-host',
    seen: 'sudo',
    match: /^sudo: unable to resolve host /,
    samples: ['sudo: unable to resolve host core: Name or service not known'],
    signal: 'benign',
    values: { reason: "sudo only warns that the host's own name is not known, and runs the command" },
  },
  {
    id: 'command.ping',
    seen: 'iputils and BusyBox',
    match: /packets transmitted, 0 (?:packets )?received/,
    samples: [
      '3 packets transmitted, 0 received, 100% packet loss, time 2031ms',
      '4 packets transmitted, 0 packets received, 100% packet loss',
    ],
    signal: 'ping-lost',
  },
  {
    id: 'command.ping-unreachable',
    seen: 'iputils',
    match: /icmp_seq=\d+ Destination \w+ Unreachable/,
    samples: ['From 10.45.0.1 icmp_seq=1 Destination Net Unreachable'],
    tolerated: 3,
    signal: 'ping-lost',
  },
  {
    id: 'command.ping-lossy',
    seen: 'iputils and BusyBox',
    match: /, [3-9]\d(?:\.\d+)?% packet loss/,
    samples: ['4 packets transmitted, 1 received, 75% packet loss, time 3060ms'],
    signal: 'error',
  },
  {
    id: 'command.ping-answered',
    seen: 'iputils and BusyBox',
    match: /bytes from \S+(?: \S+)?: (?:icmp_)?seq=/,
    samples: ['64 bytes from 192.0.2.1: icmp_seq=1 ttl=63 time=1.2 ms'],
    quiet: true,
    signal: 'ping-answered',
  },
  {
    id: 'command.forwarding',
    seen: 'sysctl',
    match: /^net\.ipv4\.ip_forward = 0/,
    samples: ['net.ipv4.ip_forward = 0'],
    signal: 'forwarding-off',
  },
  {
    id: 'command.pod-status',
    seen: 'kubectl get pods',
    match:
      /(?<unit>[\w.-]+) +\d+\/\d+ +(?:Init:)?(?:CrashLoopBackOff|ImagePullBackOff|ErrImagePull|CreateContainerConfigError|RunContainerError)/,
    samples: [
      'open5gs-upf-7d9c6b5f84-k2x9s   0/1     CrashLoopBackOff   6 (2m ago)   9m',
      'core   smf-0   0/1   Init:ImagePullBackOff   0   1m',
    ],
    signal: 'startup-failed',
  },
  {
    id: 'command.pod-sandbox',
    seen: 'kubelet',
    match: /Failed to create pod sandbox.*?(?: for pod "|\[[\w-]+\/)(?<unit>[\w.-]+)/,
    samples: [
      'Failed to create pod sandbox: failed to set up network for pod "upf-0": Link not found',
      'Failed to create pod sandbox: plugin type="multus" failed (add): [core/upf-0:n6]: Link not found',
    ],
    signal: 'startup-failed',
  },
];
