// A run's schedule, as Details.java writes it. It stays one array of numbers, and only the leases in view become
// objects.

const [VMS, TYPE, STATE, USER] = [2, 3, 4, 5];
const LEASE_FIELDS = 7;
const SLOT_FIELDS = 7;
const PLACE_FIELDS = 3;
/** The timeline's work is a unit for each bar, and for each host that a lease shares. */
const MOST_WORK = 30000;

export class Schedule {
  #numbers;
  #words;
  /** The largest leases first. */
  #index = [];

  constructor({schedule, words, hosts}) {
    this.#numbers = schedule;
    this.#words = words;
    this.hosts = [];
    for (const [count, CPU] of hosts) {
      const capacity = {CPU};
      for (let made = 0; made < count; made++) this.hosts.push({id: this.hosts.length + 1, capacity});
    }
    for (let at = 0, id = 0, submitted = 0; at < schedule.length;) {
      const entry = {at, id: id += schedule[at], submitted: submitted += schedule[at + 1],
        from: Infinity, to: 0, area: 0};
      at = this.#visit(entry, (slot, first, count, cpu) => {
        entry.from = Math.min(entry.from, slot.migrate);
        entry.to = Math.max(entry.to, slot.end);
        entry.area += count * cpu * (slot.end - slot.start);
      });
      this.#index.push(entry);
    }
    this.#index.sort((a, b) => b.area - a.area);
  }

  /** Calls `take(slot, firstRow, rows, cpuOnEach)` for each range of hosts. Returns where the next lease begins. */
  #visit(entry, take) {
    const numbers = this.#numbers;
    let at = entry.at + LEASE_FIELDS;
    for (let slots = numbers[at - 1]; slots > 0; slots--) {
      let time = entry.submitted;
      const slot = {
        migrate: time += numbers[at],
        start: time += numbers[at + 1],
        run_start: time += numbers[at + 2],
        run_end: time += numbers[at + 3],
        end: time + numbers[at + 4],
        ending: numbers[at + 5] & 1 ? "suspend" : "finish",
        lost: Boolean(numbers[at + 5] & 2),
      };
      at += SLOT_FIELDS;
      for (let places = numbers[at - 1], next = 0; places > 0; places--, at += PLACE_FIELDS) {
        take(slot, next += numbers[at], numbers[at + 1], numbers[at + 2]);
        next += numbers[at + 1];
      }
    }
    return at;
  }

  #word(entry, field) {
    return this.#words[this.#numbers[entry.at + field]];
  }

  /** The largest leases of a view, as many as draw quickly, and whether those are all. */
  leasesIn({from, to, row, rows}) {
    const leases = [];
    let work = 0;
    for (const entry of this.#index) {
      if (entry.to <= from || entry.from >= to) continue;
      if (work > MOST_WORK) return {leases, isAll: false};
      const slots = [];
      this.#visit(entry, (slot, firstRow, count, cpu) => {
        if (firstRow + count <= row || firstRow >= row + rows) return;
        if (slot !== slots.at(-1)) slots.push(Object.assign(slot, {hosts: []}));
        slot.hosts.push([firstRow + 1, count, 1, cpu]);
        work += cpu >= this.hosts[firstRow].capacity.CPU ? 1 : count;
      });
      if (!slots.length) continue;
      const user = this.#word(entry, USER);
      leases.push({id: entry.id, submitted: entry.submitted, vms: this.#numbers[entry.at + VMS], slots,
        type: this.#word(entry, TYPE), state: this.#word(entry, STATE), user: user && `user ${user}`});
    }
    return {leases, isAll: true};
  }

  /** Adds every lease of a period to a shade. */
  shade({from, to}, shade, colourOf) {
    for (const entry of this.#index) {
      if (entry.to <= from || entry.from >= to) continue;
      const type = this.#word(entry, TYPE);
      this.#visit(entry, (slot, firstRow, count, cpu) => shade.add(
        colourOf(type, slot), slot.start, slot.end, firstRow, count, cpu / (this.hosts[firstRow].capacity.CPU || 1)));
    }
    return shade.finish();
  }
}
