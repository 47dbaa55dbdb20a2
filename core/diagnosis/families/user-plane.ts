import { ground, unseen } from '../grounds';
import { type Family, manual } from '../hypothesis';

export const userPlane: Family = (scene) => {
  const causes = scene.of('user-plane');
  if (causes.length === 0) return [];
  return [
    {
      nf: 'upf',
      category: 'user-plane',
      title: 'UPF drops user packets',
      summary: "The UPF cannot hand the phones' packets to its TUN device, so sessions come up and carry nothing.",
      grounds: [...ground('fits', 'The UPF logs that it drops packets.', causes), ...unseen('The packets themselves.')],
      causes,
      breaks: [],
      collect: ['A ping from a phone, captured on N3 and on the TUN device.'],
      remedy: manual(
        "Check that the UPF's TUN device is up, and has an address in the session's subnet.",
        'If the device was deleted and made again while the UPF ran, the UPF has to be started again too.',
      ),
    },
  ];
};
