// Sessions come up, and their traffic goes unanswered.
import type { Stop } from '../../findings/observation';
import { endOf } from '../../findings/spans';
import { counted } from '../../wording';
import type { Remedy } from '../diagnosis';
import { ground, type Rival, rival, unseen } from '../grounds';
import { type Family, type Hypothesis, manual, reconfigure } from '../hypothesis';
import type { Item, Scene } from '../scene';

type Silence = Item<'no-data'>;

interface Account {
  readonly nf: string;
  readonly category: string;
  readonly title: string;
  readonly remedy: Remedy;
  readonly rivals: readonly Rival[];
  /** What would tell it from its rivals. */
  readonly collect?: string;
}

const PING =
  "A ping from a phone, captured at once on the UPF's N3, TUN and outer interfaces: tcpdump -i any 'udp port 2152 or icmp'.";
const FORWARDING =
  'On the UPF, sysctl net.ipv4.ip_forward has to be 1, and iptables -L FORWARD -nv must not drop the pool.';
const NAT =
  'On the UPF, iptables -t nat -L POSTROUTING -nv has to show a MASQUERADE for the pool, unless the data network routes the pool back to it.';
const FAR_END = rival('dn', 'The far hosts, or the way back from them', 'It would look the same from here.');

const ACCOUNTS: Readonly<Record<Stop, (silence: Silence) => Account>> = {
  n3: (silence) => (silence.expected ? wrongUpfAddress(silence) : lostSomewhere()),
  'unknown-tunnel': () => ({
    nf: 'upf',
    category: 'unknown-tunnel',
    title: 'UPF has lost the tunnels',
    remedy: manual('Find out whether the UPF or the SMF restarted. The phones have to set their sessions up again.'),
    rivals: [rival('smf', 'The SMF restarted, and the UPF dropped its sessions', 'N4 from that time would tell.')],
  }),
  'inside-upf': () => ({
    nf: 'upf',
    category: 'not-forwarded',
    title: 'UPF does not pass traffic on',
    remedy: manual(FORWARDING, NAT),
    rivals: [FAR_END],
    collect: PING,
  }),
  untranslated: () => ({
    nf: 'upf',
    category: 'no-return-route',
    title: 'No NAT or return route for the phones',
    remedy: manual(NAT, 'To add it: iptables -t nat -A POSTROUTING -s POOL ! -o TUN -j MASQUERADE.'),
    rivals: [rival('dn', 'The data network lacks a route back to the pool', 'Either NAT or that route would do.')],
  }),
  translated: () => ({
    nf: 'dn',
    category: 'data-network-silent',
    title: 'Data network does not answer',
    remedy: manual("Change nothing in the core. From the UPF's host, ping its next hop and then the far host."),
    rivals: [rival('upf', 'The NAT gives an address that nothing routes back to', 'It would look the same.')],
  }),
  'returned-to-upf': () => ({
    nf: 'upf',
    category: 'downlink-not-tunnelled',
    title: 'UPF does not tunnel the answers',
    remedy: manual(
      "On the UPF, ip route get UE_ADDRESS has to lead into its TUN device. Then check that the SMF gave it the gNB's tunnel.",
    ),
    rivals: [rival('smf', "The SMF never gave the UPF the gNB's tunnel", 'N4 would tell.')],
  }),
  downlink: (silence) => (silence.expected ? wrongGnbAddress(silence) : lostOnTheWayDown()),
  dns: ({ address, handed_out }) =>
    handed_out
      ? {
          nf: 'smf',
          category: 'dead-dns-server',
          title: 'SMF hands out a dead DNS server',
          remedy: reconfigure(
            'smf',
            `Check it from the UPF's host: dig @${address} example.org. If it should not be used, give phones another.`,
          ),
          rivals: [
            rival('dns', 'The address is right, and the server is down or filtered', 'It is never seen to answer.'),
          ],
        }
      : silentDns(address),
  'dns-stopped': ({ address }) => silentDns(address),
  'large-packets': () => ({
    nf: 'transport',
    category: 'mtu-black-hole',
    title: 'Large packets are lost',
    remedy: manual(
      "Find the path's MTU between the UPF and the gNB: ping -M do -s 1472, and then smaller.",
      'Raise it, or have the SMF give phones an MTU at least 44 bytes below it, or clamp the MSS at the UPF.',
    ),
    rivals: [rival('smf', 'The SMF gives phones too large an MTU', 'Either can be changed to fit the other.')],
  }),
};

function lostSomewhere(): Account {
  return {
    nf: 'upf',
    category: 'no-data',
    title: 'Sessions carry no answers',
    remedy: manual(
      'On the UPF, check that UDP port 2152 is open and not filtered, and that the TUN device has an address in the pool that the SMF gives out.',
      FORWARDING,
      NAT,
    ),
    rivals: [rival('transport', 'N3 drops the packets before the UPF', 'They are not seen beyond it.'), FAR_END],
    collect: PING,
  };
}

function wrongUpfAddress({ address, expected }: Silence): Account {
  return {
    nf: 'upf',
    category: 'wrong-n3-address',
    title: 'UPF advertises an N3 address out of reach',
    remedy: reconfigure(
      'upf',
      `Have it advertise an N3 address that the gNB reaches, such as ${expected}. From the gNB, check with ping ${address}.`,
    ),
    rivals: [
      rival('transport', `${address} is right, and N3 has no route or NAT for it`, 'Nothing is ever heard from it.'),
    ],
  };
}

function wrongGnbAddress({ address, expected }: Silence): Account {
  return {
    nf: 'gnb',
    category: 'wrong-n3-address',
    title: 'gNB advertises an N3 address out of reach',
    remedy: manual(
      `In the configuration of the gNB ${expected}, advertise that address for N3 in place of ${address}, and restart that gNB.`,
    ),
    rivals: [rival('transport', `${address} is right, and N3 has no route or NAT for it`, 'It would look the same.')],
  };
}

function lostOnTheWayDown(): Account {
  return {
    nf: 'gnb',
    category: 'downlink-lost',
    title: 'Downlink does not reach the phones',
    remedy: manual(
      'On the gNB, check that UDP port 2152 is open and not filtered, and read its log for unknown TEIDs.',
    ),
    rivals: [rival('transport', 'N3 drops the downlink', 'It would look the same.')],
    collect: "The same traffic, captured on the gNB: tcpdump 'udp port 2152'.",
  };
}

function silentDns(address: string | undefined): Account {
  return {
    nf: 'dns',
    category: 'dead-dns-server',
    title: 'DNS server does not answer',
    remedy: manual(`Check it from the UPF's host: dig @${address} example.org.`),
    rivals: [rival('dn', 'The path to it drops DNS', 'It would look the same.')],
  };
}

export const noData: Family = (scene) =>
  [...Map.groupBy(scene.of('no-data'), ({ stop, address }) => `${stop} ${address}`).values()].map((causes) =>
    hypothesisOf(scene, causes),
  );

function hypothesisOf(scene: Scene, causes: readonly Silence[]): Hypothesis {
  const [first] = causes as [Silence];
  const { collect, ...account } = ACCOUNTS[first.stop](first);
  const hit = scene.subscribers(causes);
  const carried = scene.of('carried');
  const isTotal = !['dns', 'dns-stopped', 'large-packets'].includes(first.stop);
  const again = carried.filter(
    ({ shares }) => isTotal && hit.someIn({ shares: shares.filter(({ end }) => end > endOf(causes)) }),
  );
  const sessions = causes.reduce((sum, { count }) => sum + count, 0);
  return {
    ...account,
    summary: `${first.entry}, in ${counted(sessions, 'session')}.`,
    grounds: [
      ...ground('fits', 'That is where the packets are last seen.', causes),
      ...unseen('The same packets further on.', collect !== undefined),
    ],
    supersedes: ['unknown', 'unexplained-error'],
    causes,
    support: carried,
    breaks: [],
    over: again.length > 0 && hit.without(scene.subscribers(again)).count === 0,
    collect: collect ? [collect] : [],
  };
}
