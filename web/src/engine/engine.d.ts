/* tslint:disable */
/* eslint-disable */
/**
 * A fight after an edit, and what is then asked of it.
 */
export interface Edited {
    text: string;
    asked: Asked;
}

/**
 * A side that is being added to, or the foes of one encounter. The leading side is the one whose odds are told first.
 */
export interface Side {
    name: string;
    leads: boolean;
    encounter: number | null;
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
 * How a member is to begin the fight, as an answer gives it.
 */
export interface Order {
    who: string;
    /**
     * Each is a line of TOML.
     */
    fields: string[];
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
 * One table of them.
 */
export interface Options {
    /**
     * The member that heads it, if one does.
     */
    whose: string | null;
    names: string[];
}

/**
 * The controls over the answer that name a member, a side or an encounter. Each is empty for the usual one.
 */
export interface Asked {
    metric: string;
    judgedBy: string;
    against: string;
    chooser: string;
    weighed: string;
    swept: string;
}

/**
 * The keys of one table.
 */
export interface Keys {
    /**
     * Each that is given, with its value or values.
     */
    values: Partial<Record<string, string[]>>;
    /**
     * Each that `[vary]` or the named options run through some values, whatever is given.
     */
    varied: Partial<Record<string, string>>;
}

/**
 * The names that one kind of formula may use, with their meanings.
 */
export interface Names {
    subject: string;
    usedIn: string;
    rows: [string, string][];
}

/**
 * The same comparison on each of several subjects, the most wanted first.
 */
export interface Grounds {
    question: Question;
    subjects: Subject[];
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
 * What has keys.
 */
export type Owner = { kind: "scenario" } | { kind: "member"; at: number } | { kind: "encounter"; at: number };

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
    /**
     * What the house rule is, if it is played.
     */
    houseRule: string | null;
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
    /**
     * Each number that an even fight came to.
     */
    evenNumbers: number[];
    /**
     * Each set of orders that was tried and is not yet given, the best first.
     */
    plans: Plan[];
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
    base: string;
    /**
     * A key, its value in the base, and its value in the house rule.
     */
    rows: [string, string, string][];
}

export interface Encounter extends Keys {
    name: string;
    line: number;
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
    settings: Keys;
    /**
     * Each ruleset that it is played under.
     */
    rules: string[];
    sides: string[];
    /**
     * The scenario's own, and then each encounter's.
     */
    members: Member[];
    encounters: Encounter[];
    /**
     * Each key under `[vary]`, with its values.
     */
    axes: [string, string][];
    options: Options[];
}

export interface Grid {
    rivals: [string, string];
    /**
     * By the first's die and then the second's: 0 the first, 1 together, 2 the second, 3 it varies.
     */
    cells: number[][];
}

export interface HouseForm {
    title: string;
    base: string;
    recipes: Recipe[];
    options: RuleOption[];
    /**
     * What else its text holds.
     */
    onlyAsText: string[];
}

export interface Imported {
    edited: Edited;
    notes: string[];
    /**
     * It has taken the place of some who were there.
     */
    replaces: boolean;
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
    items: Choice[];
    magicWeapons: Choice[];
    rulesets: Choice[];
    cookbook: Choice[];
    examples: Example[];
    /**
     * The user's own, which `house_choice` keeps up to date.
     */
    houseRule: Choice;
    glossary: Names[];
    scenarioFields: Field[];
    memberFields: Field[];
    encounterFields: Field[];
}

export interface Member extends Keys {
    /**
     * What results call it.
     */
    name: string;
    /**
     * Its side's place among the sides. An adventure's foes are the second.
     */
    side: number;
    /**
     * The encounter that it is in, unless it is in them all.
     */
    encounter: number | null;
    /**
     * Where it begins in the text.
     */
    line: number;
    /**
     * How its stat block was read, and what of it was not.
     */
    readings: string[];
    unread: string[];
    /**
     * Its damage is by weapon, and it has none.
     */
    needsAWeapon: boolean;
}

export interface Offered {
    figures: Choice[];
}

export interface Plan {
    label: string;
    orders: Order[];
}

export interface Problem {
    cause: string;
    mend: string;
    /**
     * The same, where the page's controls are not to hand.
     */
    mendInAnEmbed: string;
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
    /**
     * Empty if none has been made.
     */
    houseRule: string;
    leaveOut: string[];
    /**
     * Empty for the usual one.
     */
    metric: string;
    seed: number;
    /**
     * It is asked in an embed, which has few controls.
     */
    isEmbedded: boolean;
}

export interface Reading {
    /**
     * The file's name, whose ending says whether it is a workbook.
     */
    name: string;
    ascending: boolean;
    skipUnreadable: boolean;
}

export interface Recipe {
    name: string;
    title: string;
    about: string;
    subject: string;
    isTicked: boolean;
    /**
     * Why it cannot be ticked.
     */
    obstacle: string | null;
    /**
     * The title of the ruleset that becomes the base if it is.
     */
    movesTo: string | null;
}

export interface RuleOption {
    section: string;
    subject: string;
    field: Field;
    /**
     * As the base and the ticked rules have it.
     */
    usual: string[];
    /**
     * What the rule itself makes it, if that is something else.
     */
    own: string[] | null;
    line: number | null;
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

export interface Unpacked {
    text: string;
    houseRule: string | null;
}

export type Ask = { kind: "odds" } | { kind: "sweep"; field: string; values: string } | { kind: "best"; name: string } | { kind: "worth"; name: string; field: string; values: string } | { kind: "even"; against: string; percent: number };

export type Edit = { kind: "set"; owner: Owner; key: string; values: string[] } | { kind: "add"; side: Side; name: string } | { kind: "remove"; member: number } | { kind: "move"; member: number; side: Side } | { kind: "count"; name: string; count: number } | { kind: "order"; orders: Order[] } | { kind: "keepOption"; table: number; name: string } | { kind: "forget"; member: number } | { kind: "renameSide"; side: number; name: string } | { kind: "stopVarying"; key: string } | { kind: "addEncounter"; party: string } | { kind: "removeEncounter"; at: number } | { kind: "raiseEncounter"; at: number };

export type FileKind = "scenario" | "ruleset" | "either" | "roster";

export type HouseEdit = { kind: "title"; title: string } | { kind: "base"; name: string } | { kind: "tick"; name: string; on: boolean } | { kind: "option"; section: string; key: string; values: string[] };

export type LineKind = "act" | "why" | "detail" | "remark";

export type Subject = ({ kind: "matchup" } & Picks) | { kind: "scenario"; text: string };


/**
 * Adds a roster to one side, or a dungeon's rooms as encounters. One that names both sides takes the place of everyone.
 */
export function add_roster(text: string, asked: Asked, side: Side, bytes: Uint8Array | number[], reading: Reading): Imported;

export function answer(question: Question, played: Played, look: ChartStyle): Answer;

/**
 * Throws the rule's faults.
 */
export function differences(text: string): Differences;

export function edit(text: string, asked: Asked, edit: Edit): Edited;

export function edit_house(text: string, edit: HouseEdit): string;

export function exports(question: Question, played: Played, look: ChartStyle): Exports;

export function figures(question: Question): Offered;

/**
 * The number of the first fight in which a figure such as `wins:Party` comes true, if one is found.
 */
export function first_with(question: Question, figure: string): number | undefined;

export function form(text: string): Form;

export function grid(question: Question): Grid;

export function house_choice(text: string): Choice;

export function house_form(text: string): HouseForm;

/**
 * Joins shares that follow one another.
 */
export function join(shares: string[]): string;

/**
 * What a file is, so that opening it in the wrong place replaces nothing. One with a slip in it is still known.
 */
export function kind_of(text: string): FileKind;

export function lists(): Lists;

/**
 * A fight's file. It carries the house rule that it is played under, and so means the same wherever it is opened.
 */
export function packed(text: string, house_rule: string): string;

export function play(question: Question, selection: string, from: number, to: number): string;

/**
 * Throws every fault that can be found without playing, and gives the numbers of trials to answer at.
 */
export function prepare(question: Question, trials?: number | null): Uint32Array;

/**
 * A cookbook rule as it is written, or a ruleset with every option written out.
 */
export function start_from(name: string): string;

export function tell(question: Question, which: Which, at: number, look: ChartStyle): Step;

/**
 * A fight, and any house rule that it carried.
 */
export function unpacked(text: string): Unpacked;

/**
 * What is to be played next, if the shares do not yet answer for so many trials.
 */
export function wants(question: Question, played: Played): Want[];

/**
 * The first subject on which the difference is plain, or else the one where it is largest. None if it changes none.
 */
export function where_it_tells(grounds: Grounds): number | undefined;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly add_roster: (a: number, b: number, c: any, d: any, e: number, f: number, g: any) => [number, number, number];
    readonly answer: (a: any, b: any, c: any) => [number, number, number];
    readonly differences: (a: number, b: number) => [number, number, number];
    readonly edit: (a: number, b: number, c: any, d: any) => [number, number, number];
    readonly edit_house: (a: number, b: number, c: any) => [number, number, number, number];
    readonly exports: (a: any, b: any, c: any) => [number, number, number];
    readonly figures: (a: any) => [number, number, number];
    readonly first_with: (a: any, b: number, c: number) => [number, number, number];
    readonly form: (a: number, b: number) => [number, number, number];
    readonly grid: (a: any) => [number, number, number];
    readonly house_choice: (a: number, b: number) => [number, number, number];
    readonly house_form: (a: number, b: number) => [number, number, number];
    readonly join: (a: number, b: number) => [number, number, number, number];
    readonly kind_of: (a: number, b: number) => [number, number, number];
    readonly lists: () => [number, number, number];
    readonly packed: (a: number, b: number, c: number, d: number) => [number, number];
    readonly play: (a: any, b: number, c: number, d: number, e: number) => [number, number, number, number];
    readonly prepare: (a: any, b: number) => [number, number, number, number];
    readonly start_from: (a: number, b: number) => [number, number, number, number];
    readonly tell: (a: any, b: any, c: number, d: any) => [number, number, number];
    readonly unpacked: (a: number, b: number) => [number, number, number];
    readonly wants: (a: any, b: any) => [number, number, number, number];
    readonly where_it_tells: (a: any) => [number, number, number];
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
