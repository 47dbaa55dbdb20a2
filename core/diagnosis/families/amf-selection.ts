// A gNB that finds no AMF for a phone: none is connected, or none serves the slice that the phone names.
import { endOf, startOf } from '../../findings/spans';
import { ground, rival, unseen } from '../grounds';
import { type Family, manual, reconfigure } from '../hypothesis';

export const amfSelection: Family = (scene) => {
  const causes = scene.about('gnb', 'slice-unserved');
  const others = scene.completions('registration').filter(({ end }) => end > startOf(causes));
  if (causes.length === 0 || others.length === 0) return [];
  const unanswered = scene
    .of('failed')
    .filter(({ unanswered, end, start }) => unanswered && end > startOf(causes) && start < endOf(causes) + 20);
  const isAttaching = unanswered.some(({ procedure }) => procedure === 'registration');
  const common = {
    category: 'amf-selection',
    grounds: [
      ...ground('position', 'The gNB finds no AMF, while other phones register through it.', [...causes, ...others]),
      ...unseen('The slice that the phone names to the gNB.'),
    ],
    supersedes: ['unknown'],
    causes,
    explains: unanswered.filter(({ reporter }) => reporter === 'ue'),
    support: others,
    breaks: [],
    collect: ["The phone's configured slices, and those that the AMF gives the gNB at NG Setup."],
  };
  return [
    isAttaching
      ? {
          ...common,
          nf: 'ue',
          title: 'Phone asks for a slice that no AMF serves',
          summary:
            "The gNB finds no AMF for one phone's slice and drops its request, while others register through it.",
          rivals: [rival('amf', 'The AMF should serve that slice', 'No other phone in view asks for it.')],
          remedy: manual('Correct the slice in the phone. If it is meant to work, add it to the AMF and the gNB.'),
        }
      : {
          ...common,
          nf: 'gnb',
          title: 'gNB drops a registered phone’s request',
          summary:
            'The gNB finds no AMF for a phone that is already registered, and drops its request. Others get through.',
          rivals: [rival('ue', 'The phone names no slice, or the wrong one', 'It had registered with its own.')],
          remedy: reconfigure('gnb', 'Check how it selects an AMF for a phone that comes back from idle.'),
        },
  ];
};
