import type { Origin } from '../capture/packet';
import type { Plane } from '../protocols/messages';
import { PROCEDURES } from '../trace/captures/layout';
import { Dictionary, wordOf } from '../trace/dictionary';
import { Rows, rowsAmong, rowsWhere } from '../trace/rows';
import { Shapes } from '../trace/shapes';
import { Servers, type Site } from './peers';
import { Procedure, type ProcedureKeeper, type ProcedureKind, type Traits } from './procedure';
import type { Subscriber } from './subscribers';

/** By the time that this many have changed, most of them are over, and need writing only once. */
const MOST_UNSAVED = 128;

const COLUMNS = { ...PROCEDURES.columns, setupTime: 'f64' } as const;

/** What the codes in a book's columns stand for. Its copies share them. */
class Codes {
  readonly traits = new Shapes<Traits>();
  readonly sites = new Dictionary<Site>();
  readonly servers = new Dictionary<Servers>();
  readonly noServers = new Servers();
}

/** Every plane's view of every procedure, a row each. An object stands for one only while something follows it. */
export class ProcedureBook implements ProcedureKeeper {
  /** The row that changed last, which tells what procedure a message belongs to. */
  latest = 0;
  private readonly unsaved: Procedure[] = [];

  constructor(
    private readonly files: Dictionary,
    private readonly rows = new Rows(COLUMNS),
    readonly codes = new Codes(),
  ) {}

  get size(): number {
    return this.rows.size;
  }

  get columns(): Rows<typeof COLUMNS>['columns'] {
    if (this.unsaved.length > 0) this.save();
    return this.rows.columns;
  }

  begin(
    kind: ProcedureKind,
    plane: Plane,
    subscriber: Subscriber,
    start: Origin,
    turn: string,
    site?: Site,
  ): Procedure {
    const servers = site ? this.codes.noServers.with(site.amf) : this.codes.noServers;
    const procedure = new Procedure(this, this.rows.add(), kind, plane, subscriber, start, turn, site, servers);
    this.changed(procedure);
    return procedure;
  }

  changed(procedure: Procedure): void {
    this.latest = procedure.row;
    if (procedure.isUnsaved) return;
    if (this.unsaved.length === MOST_UNSAVED) this.save();
    procedure.isUnsaved = true;
    this.unsaved.push(procedure);
  }

  /** A new object each time. Changing it changes the row. */
  at(row: number): Procedure {
    const { columns, codes } = this;
    const traits = this.traitsAt(row);
    const site = wordOf(codes.sites.words, columns.site[row] as number);
    const servers = wordOf(codes.servers.words, columns.servers[row] as number) as Servers;
    const [subscriber, start] = [columns.alias[row] as number, this.startOf(row)];
    const procedure = new Procedure(
      this,
      row,
      traits.kind,
      traits.plane,
      subscriber,
      start,
      traits.turn,
      site,
      servers,
    );
    procedure.last = this.lastOf(row);
    procedure.setupTime = columns.setupTime[row] as number;
    return Object.assign(procedure, traits);
  }

  traitsAt(row: number): Traits {
    return this.codes.traits.at(this.columns.traits[row] as number);
  }

  startOf(row: number): Origin {
    const { startFile, startFrame, startTime } = this.columns;
    return this.origin(startFile[row], startFrame[row], startTime[row]);
  }

  lastOf(row: number): Origin {
    const { lastFile, lastFrame, lastTime } = this.columns;
    return this.origin(lastFile[row], lastFrame[row], lastTime[row]);
  }

  /** Of `rows`, or of all, those whose traits pass a test. */
  where(test: (traits: Traits) => boolean, rows?: Uint32Array): Uint32Array {
    const { traits } = this.columns;
    const passes = Uint8Array.from([false, ...this.codes.traits.all.map(test)], Number);
    if (!passes.includes(1)) return new Uint32Array();
    const isPassing = (row: number): boolean => passes[traits[row] as number] === 1;
    return rows ? rowsAmong(rows, isPassing) : rowsWhere(this.size, isPassing);
  }

  copy(): ProcedureBook {
    this.save();
    return new ProcedureBook(this.files, this.rows.copy(), this.codes);
  }

  private origin(file = 0, frame = 0, time = 0): Origin {
    return { file: wordOf(this.files.words, file) ?? '', frame, time };
  }

  private save(): void {
    const { codes, files } = this;
    const { columns } = this.rows;
    for (const procedure of this.unsaved) {
      const { row, start, last } = procedure;
      columns.traits[row] = codes.traits.codeOf(procedure.traits());
      columns.site[row] = codes.sites.codeOf(procedure.site);
      columns.servers[row] = codes.servers.codeOf(procedure.servers);
      columns.alias[row] = procedure.subscriber;
      columns.startFile[row] = files.codeOf(start.file);
      columns.startFrame[row] = start.frame;
      columns.startTime[row] = start.time;
      columns.lastFile[row] = files.codeOf(last.file);
      columns.lastFrame[row] = last.frame;
      columns.lastTime[row] = last.time;
      columns.setupTime[row] = procedure.setupTime;
      procedure.isUnsaved = false;
    }
    this.unsaved.length = 0;
  }
}
