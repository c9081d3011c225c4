// Hosts against time. It needs the global d3 and timeline.css, imports nothing and fetches nothing, so that it can be
// inlined in another page. Times are seconds: since the epoch, unless it is given another calendar.

const TYPES = {"Best-effort": "best-effort", AR: "reservation", Immediate: "immediate", Deadline: "deadline"};
const OVERHEADS = {resume: "Resume", suspend: "Suspend", shutdown: "Shut down", migrate: "Migrate"};
const OTHER_COLOURS = ["closed", "grid", "ink", "label", "lost", "now", "paper"];
const MARGIN = {top: 26, left: 76, right: 8};
const SHORTEST_VIEW = 60;
const LONGEST_VIEW = 20 * 365 * 86400;
const TALLEST_ROW = 120;
/** In pixels. In a lower row the leases that share a host cannot be told apart, and are blended instead. */
const LOWEST_SHARED_ROW = 4;
const CROWD = 5000;
const SMALLEST_SHARE = 0.01;
const ROUNDING = 1e-6;

const typeName = type => type === "AR" ? "Reservation" : type;
const colourName = (type, slot) => slot.lost ? "lost" : TYPES[type];
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** Takes `share` of a row from what `held` leaves free. It is split only if no gap is wide enough. */
function takeShare(held, share) {
  const gaps = [];
  let edge = 0;
  for (const part of [...held.sort((a, b) => a.top - b.top), {top: 1, share: 0}]) {
    if (part.top - edge > ROUNDING) gaps.push({top: edge, share: part.top - edge});
    edge = Math.max(edge, part.top + part.share);
  }
  const roomy = gaps.find(gap => gap.share > share - ROUNDING);
  if (roomy) return [{top: roomy.top, share}];
  let left = share;
  const parts = gaps.map(gap => {
    const taken = Math.min(left, gap.share);
    left -= taken;
    return {top: gap.top, share: taken};
  }).filter(part => part.share > ROUNDING);
  return parts.length ? parts : [{top: 1 - share, share}];
}

/** For each row, the first row after it whose host is not simply the next one, with the same CPU. */
function endsOfLikeRows(hosts) {
  const ends = new Int32Array(hosts.length).fill(hosts.length);
  for (let row = hosts.length - 2; row >= 0; row--) {
    const [host, next] = [hosts[row], hosts[row + 1]];
    ends[row] = next.id === host.id + 1 && next.capacity.CPU === host.capacity.CPU ? ends[row + 1] : row + 1;
  }
  return ends;
}

/** Gives each slot its share of its hosts' CPU, as bars. Neighbouring rows that look the same make one bar. */
function layOut({hosts, rowOf, likeEnds}, leases) {
  const held = new Map();
  const stays = leases.flatMap(lease => lease.slots.map(slot => ({lease, slot})));
  const bars = [];
  for (const {lease, slot} of stays.sort((a, b) => a.slot.start - b.slot.start || a.lease.id - b.lease.id)) {
    const cpuOnRow = new Map();
    let whole = null;
    for (const [first, count, vms, cpu] of slot.hosts) {
      // Hosts that it fills are shared with no other lease, so they need not be looked at one by one.
      const firstRow = rowOf.get(first);
      if (firstRow + count <= likeEnds[firstRow] && vms * cpu >= hosts[firstRow].capacity.CPU) {
        if (whole?.row + whole?.rows === firstRow) whole.rows += count;
        else bars.push(whole = {lease, slot, row: firstRow, rows: count, top: 0, share: 1});
        continue;
      }
      for (let id = first; id < first + count; id++) {
        const row = rowOf.get(id);
        if (row !== undefined) cpuOnRow.set(row, (cpuOnRow.get(row) ?? 0) + vms * cpu);
      }
    }
    let above = [];
    for (const [row, cpu] of cpuOnRow) {
      const tenants = (held.get(row) ?? []).filter(bar => bar.slot.end > slot.start);
      held.set(row, tenants);
      const wanted = clamp(cpu / (hosts[row].capacity.CPU || cpu || 1), SMALLEST_SHARE, 1);
      above = takeShare(tenants, wanted).map(({top, share}) => {
        let bar = above.find(it => it.row + it.rows === row && it.top === top && it.share === share);
        if (!bar) bars.push(bar = {lease, slot, row, rows: 0, top, share});
        bar.rows++;
        tenants.push(bar);
        return bar;
      });
    }
  }
  return bars;
}

/** What a slot does, in order, as [phase, from, to]. */
function phases(slot) {
  return [
    ["migrate", slot.migrate, slot.start],
    ["resume", slot.start, slot.run_start],
    ["run", slot.run_start, slot.run_end],
    [slot.ending === "suspend" ? "suspend" : "shutdown", slot.run_end, slot.end],
  ].filter(([, from, to]) => to > from);
}

/** Dates in the browser's zone. */
const LOCAL_CALENDAR = {
  ticks: (from, to, count) => d3.timeTicks(from * 1000, to * 1000, count).map(date => date / 1000),
  tick(time) {
    const date = new Date(time * 1000);
    const ofDay = date.getSeconds() ? "%H:%M:%S" : date.getHours() || date.getMinutes() ? "%H:%M" : null;
    return d3.timeFormat(ofDay ?? (date.getDate() > 1 ? "%a %-d %b" : date.getMonth() ? "%B" : "%Y"))(date);
  },
  moment: time => d3.timeFormat("%-d %b %H:%M:%S")(time * 1000),
};

export class Timeline {
  #options;
  #parts;
  #colours;
  #data = {hosts: [], leases: [], maintenance: [], now: null};
  #site = {hosts: [], rowOf: new Map(), likeEnds: []};
  #bars = [];
  #view = {from: 0, to: 86400, row: 0, rows: Infinity};
  #size = {width: 1, height: 1};
  #selected = null;
  #proposal = null;
  #isDrawDue = false;

  /**
   * @param options `onSelect(leaseId)`; `onView({from, to})`, when the user has moved in time; `onHosts()`, when
   *     among the hosts; `onHome()`, for the Home key; `calendar`, like LOCAL_CALENDAR; `isHistory`, for what
   *     has happened and not what is planned
   */
  constructor(container, options = {}) {
    this.#options = {calendar: LOCAL_CALENDAR, ...options};
    const root = d3.select(container).classed("timeline", true);
    const plot = root.append("div").attr("class", "timeline-plot");
    const axes = plot.append("svg").attr("aria-hidden", true);
    const canvas = plot.append("canvas").attr("tabindex", 0).attr("role", "application")
      .attr("aria-label", "Timeline. Arrows move, plus and minus zoom, J and K step through the leases.")
      .style("left", `${MARGIN.left}px`).style("top", `${MARGIN.top}px`);
    const axis = () => axes.append("g").attr("transform", `translate(${MARGIN.left},${MARGIN.top})`);
    const tip = plot.append("div").attr("class", "timeline-tip").attr("hidden", "");
    this.#parts = {root, canvas, tip, timeAxis: axis(), hostAxis: axis()};
    root.append("ul").attr("class", "timeline-legend").selectAll("li")
      .data([...Object.entries(TYPES), ...Object.entries(OVERHEADS).map(([key, label]) => [label, key]),
        options.isHistory ? ["Lost run", "lost"] : ["Out of service", "closed"]])
      .join("li").text(([label]) => typeName(label))
      .style("--swatch", ([, key]) => `var(--${key})`);
    this.#listen();
    this.#readColours();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#readColours());
    new ResizeObserver(([entry]) => this.#resize(entry.contentRect)).observe(plot.node());
  }

  /**
   * Takes any of `hosts`, `leases`, `maintenance` and `now`, in the API's form, and keeps the others. A `backdrop`,
   * `{picture, from, to, row, rows}`, lies under the leases.
   */
  setData(data) {
    Object.assign(this.#data, data);
    const {hosts} = data;
    if (hosts) {
      this.#site = {hosts, rowOf: new Map(hosts.map((host, row) => [host.id, row])), likeEnds: endsOfLikeRows(hosts)};
    }
    if (hosts || data.leases) this.#bars = layOut(this.#site, this.#data.leases);
    this.#drawSoon();
  }

  get view() {
    return {from: this.#view.from, to: this.#view.to};
  }

  get hostsInView() {
    return this.#rows();
  }

  colourOf(type, slot) {
    return this.#colours[colourName(type, slot)];
  }

  setView(from, to) {
    Object.assign(this.#view, {from, to});
    this.#drawSoon();
  }

  showAllHosts() {
    Object.assign(this.#view, {row: 0, rows: Infinity});
    this.#drawSoon();
  }

  /** Outlines a lease, or none for null. */
  select(leaseId) {
    this.#selected = leaseId;
    this.#drawSoon();
  }

  /** Outlines what a request would take: `{hosts: [[firstId, count], ...], start, end}`, or null. */
  propose(proposal) {
    this.#proposal = proposal;
    this.#drawSoon();
  }

  /** Above 1 zooms in. `anchor` is the part of the width that stays in place. */
  zoomTime(factor, anchor = 0.5) {
    const {from, to} = this.#view;
    const span = clamp((to - from) / factor, SHORTEST_VIEW, LONGEST_VIEW);
    const start = from + (to - from - span) * anchor;
    this.#moveTo(start, start + span);
  }

  zoomHosts(factor, anchor = 0.5) {
    const {row, rows} = this.#rows();
    const wanted = Math.max(rows / factor, this.#size.height / TALLEST_ROW);
    this.#view.rows = wanted >= this.#data.hosts.length ? Infinity : wanted;
    this.#view.row = row + (rows - wanted) * anchor;
    this.#options.onHosts?.();
    this.#drawSoon();
  }

  /** Moves by parts of the width and height. */
  #pan(across, down) {
    const {from, to} = this.#view;
    const {row, rows} = this.#rows();
    this.#view.row = row + rows * down;
    if (down) this.#options.onHosts?.();
    if (across) this.#moveTo(from + (to - from) * across, to + (to - from) * across);
    this.#drawSoon();
  }

  #moveTo(from, to) {
    this.setView(from, to);
    this.#options.onView?.(this.view);
  }

  #rows() {
    const all = this.#data.hosts.length;
    const rows = Math.max(Math.min(this.#view.rows, all), this.#size.height / TALLEST_ROW);
    return {row: clamp(this.#view.row, 0, all - rows), rows};
  }

  #scales() {
    const {row, rows} = this.#rows();
    return {
      x: d3.scaleLinear([this.#view.from, this.#view.to], [0, this.#size.width]),
      y: d3.scaleLinear([row, row + rows], [0, this.#size.height]),
    };
  }

  #listen() {
    const {canvas, tip} = this.#parts;
    const isSideways = event => !event.shiftKey && Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // The two axes zoom apart, which one transform cannot hold, so only its changes are used.
    let last = d3.zoomIdentity;
    const follow = ({transform, sourceEvent}) => {
      const {width, height} = this.#size;
      const factor = transform.k / last.k;
      const [x, y] = d3.pointer(sourceEvent.touches?.[0] ?? sourceEvent, canvas.node());
      if (factor === 1) this.#pan((last.x - transform.x) / width, (last.y - transform.y) / height);
      else if (sourceEvent.shiftKey) this.zoomHosts(factor, y / height);
      else this.zoomTime(factor, x / width);
      last = transform;
      tip.attr("hidden", "");
    };
    canvas.call(d3.zoom().clickDistance(4).on("zoom", follow)
      .filter(event => !event.button && !isSideways(event))
      // With Shift, browsers report the wheel as a sideways one.
      .wheelDelta(event => -(event.deltaY || event.deltaX) * (event.deltaMode ? 0.05 : 0.002)))
      .on("dblclick.zoom", null)
      .on("wheel.sideways", event => {
        event.preventDefault();
        if (isSideways(event)) this.#pan(event.deltaX / this.#size.width, 0);
      }, {passive: false})
      .on("click", event => this.#choose(this.#barAt(...d3.pointer(event))))
      .on("pointermove", event => event.buttons || this.#explain(...d3.pointer(event)))
      .on("pointerleave", () => tip.attr("hidden", ""))
      .on("keydown", event => this.#press(event));
  }

  #press(event) {
    const vertical = step => event.shiftKey ? this.zoomHosts(2 ** -step) : this.#pan(0, step / 5);
    const action = {
      ArrowLeft: () => this.#pan(-0.1, 0),
      ArrowRight: () => this.#pan(0.1, 0),
      ArrowUp: () => vertical(-1),
      ArrowDown: () => vertical(1),
      "+": () => this.zoomTime(1.5),
      "=": () => this.zoomTime(1.5),
      "-": () => this.zoomTime(1 / 1.5),
      j: () => this.#step(1),
      k: () => this.#step(-1),
      Home: () => this.#options.onHome?.(),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }

  /** Selects the lease that starts next, or before, and brings it into view. */
  #step(direction) {
    const firstBars = d3.groups(this.#bars, bar => bar.lease.id).map(([, bars]) => bars[0]);
    const current = firstBars.findIndex(bar => bar.lease.id === this.#selected);
    const bar = current < 0 ? firstBars.find(it => it.slot.end > this.#view.from) : firstBars[current + direction];
    if (!bar) return;
    const {from, to} = this.#view;
    const {row, rows} = this.#rows();
    if (bar.slot.end <= from || bar.slot.start >= to) this.#pan((bar.slot.start - from) / (to - from) - 0.1, 0);
    if (bar.row < row || bar.row + 1 > row + rows) this.#pan(0, (bar.row - row) / rows - 0.5);
    this.#choose(bar);
  }

  #choose(bar) {
    if (!bar) return;
    this.select(bar.lease.id);
    this.#options.onSelect?.(bar.lease.id);
  }

  #barAt(left, top) {
    const {x, y} = this.#scales();
    const [time, row] = [x.invert(left), y.invert(top)];
    const isShared = y(1) - y(0) >= LOWEST_SHARED_ROW;
    const near = this.#bars.filter(bar => bar.slot.migrate <= time && time < bar.slot.end
      && bar.row <= row && row < bar.row + bar.rows
      && (!isShared || (bar.top <= row % 1 && row % 1 < bar.top + bar.share)));
    return near.find(bar => bar.slot.start <= time) ?? near[0];
  }

  #explain(left, top) {
    const {x, y} = this.#scales();
    const {tip, canvas} = this.#parts;
    const host = this.#data.hosts[Math.floor(y.invert(top))];
    const time = x.invert(left);
    const bar = this.#barAt(left, top);
    const format = this.#options.calendar.moment;
    const period = (from, to) => `${format(from)} – ${to - from < LONGEST_VIEW ? format(to) : "no end"}`;
    const lines = [];
    if (bar) {
      const {id, name, type, state, user, vms, submitted} = bar.lease;
      const run = bar.slot.lost ? "Lost run" : "Run";
      const facts = [typeName(type), state, user, `${vms} VM${vms === 1 ? "" : "s"}`].filter(Boolean);
      lines.push(`#${id} ${name ?? ""}`, facts.join(" · "));
      if (this.#options.isHistory) lines.push(`Submitted ${format(submitted)}`);
      lines.push(...phases(bar.slot).map(([phase, from, to]) => `${OVERHEADS[phase] ?? run} ${period(from, to)}`));
    }
    const closures = this.#closures().filter(it => it.hosts.includes(host?.id) && it.start <= time && time < it.end);
    if (host && (bar || closures.length)) lines.push(`On ${host.name ?? `host ${host.id}`}`, ...closures.map(it => it.reason));
    canvas.style("cursor", bar ? "pointer" : null);
    tip.attr("hidden", lines.length ? null : "").selectAll("div").data(lines).join("div").text(line => line);
    const {offsetWidth, offsetHeight} = tip.node();
    const beside = (at, size, room) => at + size + 14 < room ? at + 14 : at - size - 14;
    tip.style("left", `${Math.max(0, MARGIN.left + beside(left, offsetWidth, this.#size.width))}px`)
      .style("top", `${Math.max(0, MARGIN.top + beside(top, offsetHeight, this.#size.height))}px`);
  }

  /** Maintenance, and hosts that are out of service now without it. */
  #closures() {
    const {hosts, maintenance, now} = this.#data;
    const planned = maintenance.map(it => ({...it, end: it.end ?? Infinity, reason: it.reason || "Maintenance"}));
    const explained = new Set(planned.filter(it => it.start <= now && now < it.end).flatMap(it => it.hosts));
    return planned.concat(hosts.filter(host => (host.status ?? "open") !== "open" && !explained.has(host.id))
      .map(host => ({hosts: [host.id], start: now ?? -Infinity, end: Infinity, reason: host.problem ?? host.status})));
  }

  #readColours() {
    const style = getComputedStyle(this.#parts.root.node());
    const names = [...Object.values(TYPES), ...Object.keys(OVERHEADS), ...OTHER_COLOURS];
    this.#colours = Object.fromEntries(names.map(name => [name, style.getPropertyValue(`--${name}`)]));
    this.#drawSoon();
  }

  #resize({width, height}) {
    this.#size = {
      width: Math.max(1, Math.floor(width) - MARGIN.left - MARGIN.right),
      height: Math.max(1, Math.floor(height) - MARGIN.top),
    };
    this.#parts.canvas.style("width", `${this.#size.width}px`).style("height", `${this.#size.height}px`)
      .attr("width", Math.round(this.#size.width * devicePixelRatio))
      .attr("height", Math.round(this.#size.height * devicePixelRatio));
    this.#draw();
  }

  #drawSoon() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      this.#draw();
    });
  }

  /** Paints the view on something that acts as a canvas. Returns where that lies among the axes, and the axes. */
  paintOn(canvas) {
    this.#draw(canvas);
    return {...MARGIN, ...this.#size, axes: [this.#parts.timeAxis.node(), this.#parts.hostAxis.node()]};
  }

  #draw(canvas = this.#parts.canvas.node()) {
    const {x, y} = this.#scales();
    const {hosts, now} = this.#data;
    const {from, to} = this.#view;
    const [top, bottom] = y.domain();
    const painter = new Painter(canvas, this.#size, x, y, this.#colours);
    const {rowOf} = this.#site;
    const bars = this.#bars.filter(bar => bar.slot.end > from && bar.slot.migrate < to
      && bar.row + bar.rows > top && bar.row < bottom);
    painter.grid(this.#drawAxes(x, y), hosts.length);
    for (const closure of this.#closures()) painter.closure(closure, closure.hosts.map(id => rowOf.get(id)));
    if (this.#data.backdrop) painter.backdrop(this.#data.backdrop, x, y);
    painter.bars(bars, now ?? -Infinity);
    painter.outline(bars.filter(bar => bar.lease.id === this.#selected), []);
    if (this.#proposal) {
      const {start, end} = this.#proposal;
      painter.proposal(this.#proposal.hosts.map(([id, rows]) => (
        {slot: {start, end}, row: rowOf.get(id), rows, top: 0, share: 1})));
    }
    if (now !== null) painter.present(now);
  }

  /** Returns the times of the ticks. */
  #drawAxes(x, y) {
    const {calendar} = this.#options;
    const {hosts} = this.#data;
    const {width, height} = this.#size;
    const ticks = calendar.ticks(...x.domain(), Math.max(2, width / 100));
    this.#parts.timeAxis.call(d3.axisTop(x).tickValues(ticks).tickFormat(time => calendar.tick(time)).tickSize(4));
    const [top, bottom] = y.domain();
    const stride = Math.max(1, d3.tickStep(top, bottom, height / 22));
    const rows = d3.range(stride - 1, hosts.length, stride).filter(row => top <= row + 0.5 && row + 0.5 <= bottom);
    const label = row => String(hosts[row].name ?? hosts[row].id).replace(/^(.{4}).{2,}(.{6})$/, "$1…$2");
    this.#parts.hostAxis.call(d3.axisLeft(y).tickValues(rows.map(row => row + 0.5))
      .tickFormat(middle => label(Math.floor(middle))).tickSize(0).tickPadding(8));
    return ticks;
  }
}

/** Paints one frame. Edges fall on whole pixels, which is sharper and much cheaper than smoothing them. */
class Painter {
  constructor(canvas, {width, height}, x, y, colours) {
    const [from, to] = x.domain();
    const [top, bottom] = y.domain();
    Object.assign(this, {width, height, colours, top, bottom, rowHeight: height / (bottom - top)});
    this.x = time => Math.round(clamp((time - from) * width / (to - from), -4, width + 4));
    this.y = row => Math.round(clamp((row - top) * this.rowHeight, -4, height + 4));
    this.context = canvas.getContext("2d", {alpha: false});
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.font = "600 11px system-ui, sans-serif";
    this.context.textBaseline = "middle";
    this.fill("paper").fillRect(0, 0, width, height);
  }

  fill(colour, alpha = 1) {
    if (colour !== this.colour) this.context.fillStyle = this.colours[this.colour = colour];
    if (alpha !== this.alpha) this.context.globalAlpha = this.alpha = alpha;
    return this.context;
  }

  /** Calls `paint(top, height)` for each stripe of a bar that is in view. */
  stripes(bar, paint) {
    const stripe = (from, to) => {
      const height = this.y(to) - this.y(from);
      paint(this.y(from), height > 3 ? height - 1 : Math.max(1, height));
    };
    if (bar.share === 1 || this.rowHeight < LOWEST_SHARED_ROW) return stripe(bar.row, bar.row + bar.rows);
    for (let row = Math.max(bar.row, Math.floor(this.top)); row < Math.min(bar.row + bar.rows, this.bottom); row++) {
      stripe(row + bar.top, row + bar.top + bar.share);
    }
  }

  grid(times, rows) {
    const context = this.fill("grid");
    for (const time of times) context.fillRect(this.x(time), 0, 1, this.height);
    if (this.rowHeight < 8) return;
    for (let row = Math.ceil(this.top); row <= Math.min(rows, this.bottom); row++) {
      context.fillRect(0, this.y(row) - 1, this.width, 1);
    }
  }

  backdrop({picture, from, to, row, rows}, x, y) {
    this.fill("ink").drawImage(picture, x(from), y(row), x(to) - x(from), y(row + rows) - y(row));
  }

  closure({start, end}, rows) {
    for (const row of rows) {
      this.fill("closed").fillRect(this.x(start), this.y(row), this.x(end) - this.x(start),
        Math.max(1, this.y(row + 1) - this.y(row)));
    }
  }

  bars(inView, now) {
    // In a crowd, a bar that lies between two rows of pixels would only be painted over.
    const bars = inView.length < CROWD ? inView : inView.filter(bar => this.y(bar.row + bar.rows) > this.y(bar.row));
    for (const [colour, group] of d3.group(bars, bar => colourName(bar.lease.type, bar.slot))) {
      for (const bar of group) {
        const alpha = this.rowHeight < LOWEST_SHARED_ROW ? 0.3 + 0.7 * bar.share : 1;
        const context = this.fill(colour, alpha);
        const left = this.x(bar.slot.start);
        const width = this.x(bar.slot.end) - left;
        this.stripes(bar, (top, height) => context.fillRect(left, top, width > 3 ? width - 1 : width || 1, height));
      }
    }
    const wide = bars.filter(bar => this.x(bar.slot.end) - this.x(bar.slot.migrate) >= 10);
    for (const bar of wide) this.overheads(bar);
    for (const bar of wide) this.label(bar, now);
  }

  /** Overheads are seconds beside runs of hours, so where there is room they keep a width that can be seen. */
  overheads(bar) {
    if (bar.slot.migrate === bar.slot.run_start && bar.slot.run_end === bar.slot.end) return;
    const least = this.rowHeight < LOWEST_SHARED_ROW ? 0 : 3;
    for (const [phase, from, to] of phases(bar.slot)) {
      const width = Math.max(least, this.x(to) - this.x(from));
      if (phase === "run" || width === 0) continue;
      const left = phase === "resume" ? this.x(from) : this.x(to) - width - 1;
      // A migration takes no CPU, and overlaps the hosts' last tenant.
      const part = phase === "migrate" ? 0.3 : 1;
      this.stripes(bar, (top, height) => this.fill(phase)
        .fillRect(left, top + Math.round(height * (1 - part) / 2), width, Math.ceil(height * part)));
    }
  }

  label(bar, now) {
    if (this.rowHeight * (bar.share === 1 ? bar.rows : bar.share) < 13) return;
    const isUnderPresent = bar.slot.run_start < now && now < bar.slot.run_end && this.x(now) < this.width / 2;
    const left = Math.max(0, this.x(isUnderPresent ? now : bar.slot.run_start)) + 6;
    const room = Math.min(this.width, this.x(bar.slot.run_end)) - left - 4;
    if (room < 14) return;
    const {id, name, user} = bar.lease;
    const text = [`#${id} ${name ?? user ?? ""}`, `#${id}`].find(it => this.context.measureText(it).width <= room);
    if (!text) return;
    this.stripes(bar, (top, height) => {
      if (height >= 12) this.fill("label").fillText(text, left, top + height / 2 + 0.5);
    });
  }

  outline(bars, dashes) {
    const context = this.fill("ink");
    Object.assign(context, {strokeStyle: this.colours.ink, lineWidth: 2});
    context.setLineDash(dashes);
    for (const bar of bars) {
      const left = this.x(bar.slot.start);
      const width = this.x(bar.slot.end) - left - 1;
      this.stripes(bar, (top, height) => {
        // Among a thousand hosts, an outline of the bar's own size would be lost.
        const halo = this.rowHeight < LOWEST_SHARED_ROW && height < 8 ? 4 : 0;
        context.strokeRect(left - halo, top - halo, width + 2 * halo, height + 2 * halo);
      });
    }
  }

  proposal(bars) {
    for (const bar of bars) {
      const left = this.x(bar.slot.start);
      const width = this.x(bar.slot.end) - left;
      this.stripes(bar, (top, height) => {
        this.fill("paper", 0.6).fillRect(left, top, width, height);
        if (width > 40 && height >= 12) this.fill("ink").fillText("New", left + 6, top + height / 2 + 0.5);
      });
    }
    this.outline(bars, [5, 4]);
  }

  present(now) {
    this.fill("paper", 0.4).fillRect(0, 0, this.x(now), this.height);
    this.fill("now").fillRect(this.x(now) - 1, 0, 2, this.height);
  }
}
