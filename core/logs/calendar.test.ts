import { expect, it } from 'vitest';
import { saved } from '../../e2e/support/packets';
import { scratch } from '../../e2e/support/scratch';
import { calendarOf } from './calendar';
import { readStamp } from './clock';

const at = (day) => Date.parse(`${day}T12:00:00Z`) / 1000;

/** The days that a log's lines are given. */
function daysOf(written, captured, modified = '2027-01-04') {
  const stamps = written.map((day) => `${day} 12:00:00.000`);
  const text = stamps.map((stamp) => `${stamp}: [amf] INFO: a line\n`).join('  more\n'.repeat(2000));
  const calendar = calendarOf(
    [{ name: 'a.log', path: saved(scratch(), 'a.log', text) }],
    captured && at(captured),
    at(modified),
  );
  return stamps.map((stamp) => new Date(readStamp(stamp, calendar).time * 1000).toISOString().slice(0, 10));
}

it.each([
  ['ends with the capture', ['04/01', '10/08'], '2024-10-08', ['2024-04-01', '2024-10-08']],
  ['begins with the capture', ['01/10', '09/20'], '2024-01-10', ['2024-01-10', '2024-09-20']],
  ['runs over the new year', ['06/01', '02/03'], '2025-02-03', ['2024-06-01', '2025-02-03']],
  ['was copied on a day of the year that it spans', ['12/20', '02/03'], undefined, ['2025-12-20', '2026-02-03']],
  ['is short', ['12/31', '01/01'], '2025-01-01', ['2024-12-31', '2025-01-01']],
  ['is two excerpts in the wrong order', ['03/20', '03/10'], '2024-03-10', ['2024-03-20', '2024-03-10']],
])('dates a log that %s', (_, written, captured, days) => {
  expect(daysOf(written, captured)).toEqual(days);
});
