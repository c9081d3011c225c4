// One lease: its facts, its VMs, its history, and the changes that its owner may make.

import {FINISHED_STATES, get, post, remove} from "./api.js";
import {byId, confirmed, element, fill, report, typeBadge} from "./dom.js";
import {count, duration, exactMoment, fromField, isUnlimited, sentence} from "./words.js";

const CHANGES = {
  duration: {type: "text", placeholder: "3h or +30m", read: text => text.trim()},
  start: {type: "datetime-local", placeholder: "", read: fromField},
  deadline: {type: "datetime-local", placeholder: "", read: fromField},
  vms: {type: "number", placeholder: "", read: Number},
};

function shape({vms, resources: {CPU = 0, Memory = 0, ...others}}) {
  const extras = Object.entries(others).map(([name, amount]) => `, ${amount} ${name}`);
  return `${vms} × ${count(CPU / 100, "core")}, ${Memory} MB${extras.join("")}`;
}

function facts(lease) {
  const note = lease.start_is ? ` (${lease.start_is === "promise" ? "promised" : "an estimate"})` : "";
  const isOver = FINISHED_STATES.includes(lease.state);
  return {
    "State": element("strong", {}, lease.state),
    "Type": typeBadge(lease.type),
    "Reason": sentence(lease.reason),
    [lease.position ? "Why it waits" : "Waits for"]: sentence(lease.waits_for),
    "User": lease.user,
    "VMs": lease.node_sets.map(shape).join("; "),
    "Hosts": lease.hosts,
    "Duration": duration(lease.seconds),
    "Start": lease.start && exactMoment(lease.start) + note,
    // The plan may stop at a suspension, which is not the lease's end.
    [isOver ? "End" : "Runs until"]: (isOver || !isUnlimited(lease.seconds)) && exactMoment(lease.end),
    "Deadline": exactMoment(lease.deadline),
    "Preemptible": lease.preemptible ? "yes" : "no",
    "Image": lease.image,
    "Series": lease.series,
    "Price": lease.price,
    "Disks kept until": exactMoment(lease.disks_kept_until),
  };
}

/** `entries` are pairs of a caption and a text. */
function fillList(box, title, entries) {
  const items = entries.map(([caption, text]) => element("li", {}, element("span", {class: "faint"}, caption), text));
  fill(box, ...(items.length ? [element("h3", {}, title), element("ol", {}, ...items)] : []));
}

export function createDetails({me, onChange}) {
  const {field, value} = byId("change").elements;
  const outcome = byId("change-outcome");
  let id = null;
  let latestRead = 0;
  let isChanging = false;

  function show(lease) {
    byId("details-title").textContent = `#${lease.id} ${lease.name ?? ""}`;
    fill(byId("facts"), ...Object.entries(facts(lease)).filter(([, fact]) => fact)
      .flatMap(([name, fact]) => [element("dt", {}, name), element("dd", {"data-fact": name}, fact)]));
    byId("actions").hidden = FINISHED_STATES.includes(lease.state) || !(me.admin || !me.user || me.user === lease.user);
    byId("extend").hidden = isUnlimited(lease.seconds);
    byId("end").hidden = lease.state !== "Active";
    byId("reboot").hidden = lease.state !== "Active" || me.mode === "simulated";
    fillList(byId("machines"), "VMs", (lease.machines ?? []).map(vm => [
      [`VM ${vm.number}`, vm.host].filter(Boolean).join(" on "),
      [vm.state, ...vm.addresses, vm.console, vm.console_password && `password ${vm.console_password}`]
        .filter(Boolean).join(" · ")]));
    fillList(byId("history"), "History", (lease.history ?? []).map(it => [exactMoment(it.time), sentence(it.text)]));
  }

  /** Gives the lease, unless another has been asked for meanwhile. */
  async function refresh() {
    if (id === null) return null;
    const [asked, read] = [id, ++latestRead];
    try {
      const lease = await get(`leases/${asked}`);
      if (asked === id && read === latestRead) show(lease);
      return asked === id ? lease : null;
    } catch (error) {
      if (error.status !== 404 && error.status !== 400) throw error;
      if (asked === id) report(outcome, "bad", sentence(error.message));
      return null;
    }
  }

  async function change(done, call, question) {
    const asked = id;
    if (isChanging || (question && !await confirmed(question))) return;
    isChanging = true;
    report(outcome, "");
    try {
      await call(`leases/${asked}`);
      if (asked === id) report(outcome, "good", done);
    } catch (error) {
      if (asked === id) report(outcome, "bad", sentence(error.message));
    } finally {
      isChanging = false;
    }
    // The buttons are about to go, and the focus would go with them.
    if (question) byId("details-title").focus();
    onChange();
  }

  function chooseField() {
    const {type, placeholder} = CHANGES[field.value];
    Object.assign(value, {value: "", type, placeholder});
  }

  chooseField();
  field.addEventListener("change", chooseField);
  byId("change").addEventListener("submit", event => {
    event.preventDefault();
    change("Changed.", path => post(path, {[field.value]: CHANGES[field.value].read(value.value)}));
  });
  byId("extend").addEventListener("click", () => change("Extended by 1 h.", path => post(path, {duration: "+1h"})));
  byId("reboot").addEventListener("click", () =>
    change("Rebooting.", path => post(`${path}/reboot`, {}), `Reboot the VMs of lease #${id}?`));
  byId("end").addEventListener("click", () =>
    change("Ended.", path => post(path, {end: true}), `End lease #${id} now? Its VMs are shut down.`));
  byId("cancel").addEventListener("click", () =>
    change("Cancelled.", remove, `Cancel lease #${id}? This cannot be undone.`));

  return {
    refresh,
    /** Null closes it. */
    open(leaseId) {
      id = leaseId;
      byId("details").hidden = id === null;
      byId("details-title").textContent = `#${id}`;
      byId("actions").hidden = true;
      for (const part of ["facts", "machines", "history"]) fill(byId(part));
      report(outcome, "");
      chooseField();
      return refresh();
    },
  };
}
