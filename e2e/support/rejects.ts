import { decoded, hex, ipPacketsOf, pcap, withPorts } from './packets';
import { recording } from './recordings';

const NGAP_PORT = 38_412;
const FIRST_PORT = 10_000;

/** As NAS writes the MSIN of subscriber N: two digits a byte, swapped. */
const msinOf = (subscriber: number): Buffer => hex(`${subscriber}`.padStart(10, '0').replace(/(.)(.)/g, '$2$1'));

/** The recorded reject, once a second for subscribers 1 to `count`, each on an association of its own. */
export function rejectedCapture(count: number): Buffer {
  const path = recording('registration_reject', 'n2.pcap');
  const { messages } = decoded(path);
  const reject = messages.find(({ nas }) => nas?.some(({ name }) => name === 'Registration reject'));
  const frames = messages.filter(({ ngap }) => ngap?.ran_ue_id === reject?.ngap?.ran_ue_id).map(({ frame }) => frame);
  const recorded = ipPacketsOf([path]).filter((_, at) => frames.includes(at + 1));
  const ports = recorded.map(({ bytes }) => bytes.readUInt16BE(20));
  const gnbPort = ports.find((port) => port !== NGAP_PORT) as number;
  const turnOf = (subscriber: number) =>
    recorded.map((packet) => {
      const bytes = Buffer.from(withPorts(packet, { [gnbPort]: FIRST_PORT + subscriber }).bytes);
      const at = bytes.indexOf(msinOf(11));
      if (at !== -1) msinOf(subscriber).copy(bytes, at);
      return { time: packet.time + subscriber, bytes };
    });
  return pcap(Array.from({ length: count }, (_, at) => turnOf(at + 1)).flat());
}
