// A software gNB has to hand the radio each slot on time.
import { counted } from '../../wording';
import { ground, unseen } from '../grounds';
import { type Family, manual } from '../hypothesis';

export const realTime: Family = (scene) => {
  const causes = scene.of('overrun');
  if (causes.length === 0) return [];
  const times = causes.reduce((sum, { count }) => sum + count, 0);
  return [
    {
      nf: 'gnb',
      category: 'real-time',
      title: 'gNB cannot keep real time',
      summary: `The gNB was late for the radio ${counted(times, 'time')}. Each time, what it had to send or receive was lost.`,
      grounds: [...ground('stated', 'It says that it misses its slots.', causes), ...unseen('What that cost phones.')],
      causes,
      breaks: [],
      collect: ["The host's CPU load and frequency while it runs, and the speed of its link to the radio."],
      remedy: manual(
        "Set the host's CPU governor to performance, stop its other work, and check the link to the radio.",
        'If it goes on, lower the bandwidth or the log level.',
      ),
    },
  ];
};
