// The form for a new lease. While it is filled in, a dry run shows what the server would answer.

import {ApiError, get, post} from "./api.js";
import {byId, element, fill, leaseLink, report} from "./dom.js";
import {clock, duration, epoch, fromField, moment, sentence, startOf, toField} from "./words.js";

const TYPING_PAUSE_MS = 250;
const MOST_VICTIMS_NAMED = 12;
const PREVIEW_LASTS_SECONDS = 15;

/** "1-4,7" as [[1, 4], [7, 1]]. */
const hostRuns = ranges => ranges.split(",").map(range => range.split("-").map(Number))
  .map(([first, last = first]) => [first, last - first + 1]);

const headline = text => element("strong", {}, text);

function timing(lease) {
  if (!lease.start) return [headline("Would wait in the queue"), "There is no estimate of its start yet."];
  if (epoch(lease.start) <= epoch(lease.submitted)) return [headline("Would start now")];
  const minutes = Math.round((epoch(lease.start) - clock.now()) / 60);
  return [
    headline(`Would start ${startOf(lease)}`),
    minutes > 0 && `In ${duration(minutes * 60)}. `,
    lease.start_is === "promise" ? "This would be a promise." : "This is an estimate.",
  ];
}

function placing({hosts, preempts}) {
  const unnamed = preempts.length - MOST_VICTIMS_NAMED;
  return [
    hosts && element("div", {}, `On host${/\D/.test(hosts) ? "s" : ""} ${hosts}.`),
    preempts.length > 0 && element("div", {}, "It would preempt",
      ...preempts.slice(0, MOST_VICTIMS_NAMED).flatMap(id => [" ", leaseLink(id)]),
      unnamed > 0 ? ` and ${unnamed} more.` : "."),
  ];
}

export function createRequestForm({me, onProposal, onSubmitted}) {
  const form = byId("request");
  const fields = form.elements;
  const box = byId("preview");
  let typing;
  let latestPreview = 0;
  let previewedAt = -Infinity;
  let isSending = false;
  /** Kept until the server has answered, so that sending again after a broken connection makes no second lease. */
  let idempotencyKey = null;

  function request() {
    const when = fields.when.value;
    const keys = fields.ssh_keys.value.split("\n").map(key => key.trim()).filter(Boolean);
    return {
      start: when === "exact" ? fromField(fields.start.value) : when === "deadline" ? undefined : when,
      deadline: when === "deadline" ? fromField(fields.deadline.value) : undefined,
      duration: fields.duration.value.trim(),
      vms: fields.vms.valueAsNumber,
      cpu: fields.cpu.valueAsNumber,
      memory: fields.memory.valueAsNumber,
      preemptible: !fields.preemptible.disabled && fields.preemptible.checked,
      name: fields.namedItem("name").value.trim() || undefined,
      image: fields.image.value || undefined,
      ssh_keys: keys.length ? keys : undefined,
    };
  }

  /** Buttons for other starts that would fit. They are a courtesy, so a failure leaves the refusal alone. */
  async function alternatives({vms, cpu, memory, duration: length, start}) {
    const from = fields.when.value === "exact" ? start : null;
    const {starts} = await get("availability", {vms, cpu, memory, duration: length, from, count: 3})
      .catch(() => ({starts: []}));
    const buttons = starts.map(option => element("button", {type: "button", "data-start": option.start},
      `Start ${moment(epoch(option.start))}`));
    return buttons.length > 0 && element("div", {}, ...buttons);
  }

  async function dryRun() {
    if (!form.checkValidity()) return {tone: "", lines: ["Fill in the form to see when the lease would start."]};
    try {
      const asked = request();
      const lease = await post("leases", {...asked, dry_run: true});
      if (lease.state !== "Rejected") return {tone: "good", lines: [...timing(lease), ...placing(lease)], lease};
      return {tone: "bad", lines: [headline("Would be rejected"), sentence(lease.reason), await alternatives(asked)]};
    } catch (error) {
      return {tone: "bad", lines: [sentence(error.message)]};
    }
  }

  async function preview() {
    const turn = ++latestPreview;
    previewedAt = clock.now();
    const {tone, lines, lease} = await dryRun();
    if (turn !== latestPreview || form.hidden) return;
    report(box, tone, ...lines);
    box.setAttribute("aria-busy", false);
    const isPlaced = lease?.hosts && lease.end;
    onProposal(isPlaced ? {hosts: hostRuns(lease.hosts), start: epoch(lease.start), end: epoch(lease.end)} : null);
  }

  function edited() {
    const when = fields.when.value;
    const wanted = {
      start: when === "exact",
      deadline: when === "deadline",
      preemptible: when === "best_effort" || when === "deadline",
    };
    for (const [name, isWanted] of Object.entries(wanted)) {
      byId(`${name}-field`).hidden = fields[name].disabled = !isWanted;
    }
    idempotencyKey = null;
    latestPreview++;
    fill(byId("request-error"));
    box.setAttribute("aria-busy", true);
    clearTimeout(typing);
    typing = setTimeout(preview, TYPING_PAUSE_MS);
  }

  async function submit(event) {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    idempotencyKey ??= crypto.randomUUID();
    try {
      const lease = await post("leases", request(), {"Idempotency-Key": idempotencyKey});
      idempotencyKey = null;
      onSubmitted(lease.id);
    } catch (error) {
      if (error instanceof ApiError && error.status < 500) idempotencyKey = null;
      fill(byId("request-error"), sentence(error.message));
    } finally {
      isSending = false;
    }
  }

  async function offerImages() {
    const {images} = await get("images");
    fill(fields.image, ...images.map(image => element("option", {value: image.name}, image.name)));
    Object.assign(byId("guest-fields"), {hidden: false, disabled: false});
    edited();
  }

  const nextHour = Math.ceil(clock.now() / 3600 + 0.1) * 3600;
  fields.start.value = toField(nextHour);
  fields.deadline.value = toField(nextHour + 86400);
  form.addEventListener("input", edited);
  form.addEventListener("submit", submit);
  box.addEventListener("click", ({target}) => {
    if (!target.dataset.start) return;
    fields.when.value = "exact";
    // The field holds minutes, and an earlier second would not fit.
    fields.start.value = toField(Math.ceil(epoch(target.dataset.start) / 60) * 60);
    edited();
    fields.start.focus();
  });
  if (me.mode === "libvirt") offerImages().catch(error => fill(byId("request-error"), sentence(error.message)));

  return {
    /** A dry run takes the scheduler's time, so it is repeated less often than the rest of the page. */
    refresh: () => form.hidden || clock.now() - previewedAt < PREVIEW_LASTS_SECONDS || preview(),
    focus: () => fields.namedItem("name").focus(),
    setOpen(isOpen) {
      form.hidden = !isOpen;
      if (isOpen) edited();
      else onProposal(null);
    },
  };
}
