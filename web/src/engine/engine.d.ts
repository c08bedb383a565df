/* tslint:disable */
/* eslint-disable */
/**
 * A side that is being added to. The leading side is the one whose odds are told first.
 */
export interface Side {
    name: string;
    leads: boolean;
}

/**
 * An answer in each form in which it can be taken away.
 */
export interface Exports {
    csv: string;
    markdown: string;
    bbcode: string;
    charts: Chart[];
    command: Command;
}

/**
 * One attacker against one caster. `level` and `distance` are empty for the usual ones.
 */
export interface Picks {
    /**
     * `weapon`, `missile` or `monster`.
     */
    attacker: string;
    attackers: string[];
    spells: string[];
    level: string;
    distance: string;
}

/**
 * One step of an account: a round, or a free segment of surprise.
 */
export interface Step {
    /**
     * Of every step.
     */
    headings: string[];
    /**
     * Which of them this is.
     */
    at: number;
    /**
     * How many rounds were fought, without surprise.
     */
    rounds: number;
    lines: Line[];
    timeline: Chart | null;
    source: string;
    outcome: string;
}

/**
 * Trials that are to be played, from `from` up to `to`.
 */
export interface Want {
    /**
     * Of which encounters, in a form that only the engine reads.
     */
    selection: string;
    /**
     * They are all that the question has, so it can be answered after any of these trials.
     */
    isAll: boolean;
    from: number;
    to: number;
}

/**
 * What every call throws.
 */
export interface Refusal {
    problems: Problem[];
}

/**
 * What so many trials came to.
 */
export interface Played {
    shares: string[];
    /**
     * `null` for as many as the answer needs.
     */
    trials: number | null;
}

/**
 * Which round or fight to tell.
 */
export type Which = { kind: "dice"; dice: [number, number] } | { kind: "trial"; trial: number };

export interface Answer {
    title: string;
    sentences: string[];
    charts: Chart[];
    tables: Table[];
    footer: string;
    /**
     * What could change the answer, and the rest of what was assumed.
     */
    notes: string[];
    details: string[];
    /**
     * The abilities and spells for which figures are withheld.
     */
    unsimulated: string[];
}

export interface Chart {
    name: string;
    alt: string;
    svg: string;
    width: number;
    height: number;
}

export interface ChartStyle {
    dark: boolean;
    /**
     * The pixels that there is room for; without them, a chart is drawn as the program draws it.
     */
    width: number | null;
}

export interface Choice {
    name: string;
    /**
     * What a reader calls it.
     */
    label: string;
    about: string;
    aliases?: string[];
    /**
     * For a spell, those that have it on their own list.
     */
    classes?: string[];
}

export interface Command {
    line: string;
    /**
     * The name and text of each file that it reads.
     */
    files: [string, string][];
}

export interface Differences {
    /**
     * A key, its value in the base, and its value in the house rule.
     */
    rows: [string, string, string][];
}

export interface Example {
    name: string;
    title: string;
    text: string;
}

export interface Field {
    name: string;
    about: string;
    isList: boolean;
    isSwitch: boolean;
    choices: string[];
}

export interface Form {
    settings: Partial<Record<string, string[]>>;
    /**
     * Each ruleset that it is played under.
     */
    rules: string[];
    sides: string[];
    members: Member[];
}

export interface Grid {
    rivals: [string, string];
    /**
     * By the first's die and then the second's: 0 the first, 1 together, 2 the second, 3 it varies.
     */
    cells: number[][];
}

export interface Imported {
    text: string;
    notes: string[];
}

export interface Line {
    kind: LineKind;
    text: string;
}

export interface Lists {
    weapons: Choice[];
    missiles: Choice[];
    monsters: Choice[];
    spells: Choice[];
    devices: Choice[];
    classes: Choice[];
    armours: Choice[];
    metrics: Choice[];
    rulesets: Choice[];
    cookbook: Choice[];
    examples: Example[];
    /**
     * A combatant's.
     */
    fields: Field[];
}

export interface Member {
    /**
     * What results call it.
     */
    name: string;
    /**
     * Its side's place among the sides.
     */
    side: number;
    /**
     * Where it begins in the text.
     */
    line: number;
    values: Partial<Record<string, string[]>>;
}

export interface Problem {
    cause: string;
    mend: string;
    file: string | null;
    line: number | null;
    /**
     * Playing without what is not simulated would mend it.
     */
    offersLeaveOut: boolean;
    /**
     * Nothing is wrong but that a side has yet to be filled.
     */
    lacksASide: boolean;
}

export interface Question {
    subject: Subject;
    ask: Ask;
    /**
     * Empty for the scenario's own.
     */
    rules: string[];
    houseRule: string;
    leaveOut: string[];
    /**
     * Empty for the usual one.
     */
    metric: string;
    seed: number;
}

export interface Reading {
    /**
     * The file's name, whose ending says whether it is a workbook.
     */
    name: string;
    ascending: boolean;
    skipUnreadable: boolean;
}

export interface Start {
    text: string;
    /**
     * The ruleset to compare it with.
     */
    base: string;
}

export interface Table {
    caption: string;
    header: string[];
    rows: string[][];
    /**
     * How many leading columns are words.
     */
    labels: number;
}

export type Ask = { kind: "odds" } | { kind: "sweep"; field: string; values: string } | { kind: "best"; name: string } | { kind: "even"; against: string; percent: number };

export type Edit = { kind: "set"; member: number | null; key: string; values: string[] } | { kind: "add"; side: Side; name: string } | { kind: "remove"; member: number } | { kind: "renameSide"; side: number; name: string };

export type LineKind = "act" | "why" | "detail" | "remark";

export type Subject = ({ kind: "matchup" } & Picks) | { kind: "scenario"; text: string };


/**
 * Adds a roster to one side. One that names both sides takes the place of everyone.
 */
export function add_roster(text: string, side: Side, bytes: Uint8Array | number[], reading: Reading): Imported;

export function answer(question: Question, played: Played, look: ChartStyle): Answer;

export function differences(text: string, base: string): Differences;

export function edit(text: string, edit: Edit): string;

export function exports(question: Question, played: Played, look: ChartStyle): Exports;

/**
 * The number of the first fight that a side wins.
 */
export function first_win(question: Question, side: string): number;

export function form(text: string): Form;

export function grid(question: Question): Grid;

/**
 * Joins shares that follow one another.
 */
export function join(shares: string[]): string;

export function lists(): Lists;

export function play(question: Question, selection: string, from: number, to: number): string;

/**
 * Throws every fault that can be found without playing, and gives the numbers of trials to answer at.
 */
export function prepare(question: Question, trials?: number | null): Uint32Array;

/**
 * A cookbook rule as it is written, or a ruleset with every option written out.
 */
export function start_from(name: string): Start;

export function tell(question: Question, which: Which, at: number, look: ChartStyle): Step;

/**
 * What is to be played next, if the shares do not yet answer for so many trials.
 */
export function wants(question: Question, played: Played): Want[];

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly add_roster: (a: number, b: number, c: any, d: number, e: number, f: any) => [number, number, number];
    readonly answer: (a: any, b: any, c: any) => [number, number, number];
    readonly differences: (a: number, b: number, c: number, d: number) => [number, number, number];
    readonly edit: (a: number, b: number, c: any) => [number, number, number, number];
    readonly exports: (a: any, b: any, c: any) => [number, number, number];
    readonly first_win: (a: any, b: number, c: number) => [number, number, number];
    readonly form: (a: number, b: number) => [number, number, number];
    readonly grid: (a: any) => [number, number, number];
    readonly join: (a: number, b: number) => [number, number, number, number];
    readonly lists: () => [number, number, number];
    readonly play: (a: any, b: number, c: number, d: number, e: number) => [number, number, number, number];
    readonly prepare: (a: any, b: number) => [number, number, number, number];
    readonly start_from: (a: number, b: number) => [number, number, number];
    readonly tell: (a: any, b: any, c: number, d: any) => [number, number, number];
    readonly wants: (a: any, b: any) => [number, number, number, number];
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
