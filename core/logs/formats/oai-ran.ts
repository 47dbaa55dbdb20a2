// OpenAirInterface's gNB and UE: `[LAYER]   text`. The stamp and the level's letter are there only if they were asked for.
import { type LogFormat, levelOf } from '../format';
import { OAI_RAN } from '../phrases/oai-ran';

const LAYERS =
  'NGAP|SCTP|GTPU|F1AP|E1AP|GNB_APP|ENB_APP|NAS|OIP|HW|(?:LIB)?CONFIG|UTIL|ITTI|OPT|SDAP|PDCP|RLC|(?:NR_)?(?:PHY|MAC|RRC)';
/**
 * Fewer than ten digits are the seconds since the host started, and no time of day. The radio's driver, UHD, prints a letter
 * with no line feed for each late packet, underflow or overflow.
 */
const LINE = new RegExp(String.raw`^[LUO]*(?:(\d{10}\.\d+) |\d+\.\d+ | )?\[(${LAYERS})\] +(?:([EWAID]) )?`);
const OF_GNB = /^(?:NGAP|GTPU|F1AP|E1AP|GNB_APP)$/;
/** Between the parts of a split gNB. Their messages are worded as NGAP's are, so the layer stays in the text. */
const WITHIN_GNB = /^[EF]1AP$/;

export const oaiRan: LogFormat = {
  software: 'OAI RAN',
  parse(line) {
    const [head, stamp, layer = '', level] = LINE.exec(line) ?? [];
    if (head === undefined) return undefined;
    const element = OF_GNB.test(layer) ? 'gnb' : layer === 'NAS' ? 'ue' : undefined;
    const text = `${WITHIN_GNB.test(layer) ? `${layer}: ` : ''}${line.slice(head.length)}`;
    return { stamp, level: level === undefined ? undefined : levelOf(level), text, element };
  },
  phrases: OAI_RAN,
  configFile: (nf) => `${nf}.conf`,
};
