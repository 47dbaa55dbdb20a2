// Traffic that leaves the UPF, and stops in the data network.
import { rival } from '../../grounds';
import { manual } from '../../hypothesis';
import type { Account, Accounts } from './account';

export const BEYOND_UPF: Pick<Accounts, 'next-hop' | 'translated' | 'bounced'> = {
  'next-hop': () => ({
    nf: 'dn',
    category: 'n6-next-hop',
    title: 'Next hop on N6 does not answer',
    remedy: manual(
      'On the UPF, ip route show default names the gateway, and ip neigh shows it as FAILED. Check that router, and the link to it.',
    ),
    rivals: [rival('upf', "The UPF's route names the wrong gateway", 'It would look the same.')],
  }),
  translated: ({ unplaced }) => ({
    ...silentDataNetwork(),
    doubt:
      unplaced && 'N6 was captured outwards only or too briefly, so the answers may come back and stop in the UPF.',
  }),
  bounced: () => ({
    ...silentDataNetwork(),
    title: 'Data network sends the traffic back',
    remedy: manual(
      "Change nothing in the core. From the UPF's host, traceroute -n FAR_ADDRESS shows the router that refuses it.",
    ),
  }),
};

export function silentDataNetwork(): Account {
  return {
    nf: 'dn',
    category: 'data-network-silent',
    title: 'Data network does not answer',
    remedy: manual(
      "Change nothing in the core yet. From the UPF's host, ping its next hop and then the far host.",
      'If those answer, check that iptables -t nat -L POSTROUTING -nv gives the pool an address that is routed back.',
    ),
    rivals: [rival('upf', 'The NAT gives an address that nothing routes back to', 'It would look the same.')],
  };
}

/** Missing NAT is usually reported in just this way, so the steps stay, behind the test that tells. */
export function ofOneHost({ remedy, rivals, ...account }: Account): Account {
  return {
    ...account,
    title: 'The only host tried does not answer',
    doubt: 'Only one far host was tried, and it may be down itself.',
    remedy: manual(
      "Ping a second host from a phone, and the first from the UPF's host. If the phone is answered or the UPF is not, the core is not at fault. Otherwise go on.",
      ...(remedy.kind === 'manual' ? remedy.steps : []),
    ),
    rivals: [
      rival('dn', 'That host is down, or ignores this traffic', 'No other was tried.'),
      ...rivals.filter(({ nf }) => nf !== 'dn'),
    ],
  };
}
