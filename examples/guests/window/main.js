// Picks a weekly maintenance window, so that a fleet does not restart all at once.

import { guest, GuestError, resource } from "tfwasm";

const DAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const MINUTES_A_DAY = 24 * 60;

const weekly = resource({
  description: "A window of `minutes` that lies between `from` and `until` on one of `days`.",
  seed: "seed",
  keepers: "keepers",
  attributes: {
    days: {
      type: ["set", "string"],
      default: DAYS,
      min_length: 1,
      examples: [["sat", "sun"], ["wed"]],
      description: "The days on which `from` may fall, as `mon` to `sun`.",
    },
    from: {
      type: "string",
      default: "00:00",
      examples: ["22:00"],
      description: "The earliest start, as HH:MM.",
    },
    until: {
      type: "string",
      default: "06:00",
      examples: ["04:30"],
      description: "The latest end. Unless it is after `from`, it is on the next day.",
    },
    minutes: {
      type: "number",
      default: 60,
      whole: true,
      min: 1,
      max: MINUTES_A_DAY,
      examples: [30, 90],
      description: "How long the window lasts.",
    },
    seed: { type: "string", optional: true, description: "Equal seeds give equal results." },
    keepers: { type: ["map", "string"], optional: true, description: "A change picks again." },
    cron: { type: "string", computed: true, description: "The start, as a cron line." },
    range: { type: "string", computed: true, description: "Such as `sat:23:30-sun:00:30`." },
  },

  validate(context, config) {
    if (!config.days.every((day) => DAYS.includes(day))) {
      context.error("Not a day", { detail: `Use ${DAYS.join(", ")}.`, path: "days" });
    }
    if (period(config).length < config.minutes) {
      const detail = "Shorten the window, or move `from` and `until` apart.";
      context.error("The window does not fit", { detail, path: "minutes" });
    }
  },

  compute(context, args) {
    const { opens, length } = period(args);
    const day = DAYS.indexOf(context.stream("day").choice(args.days));
    const delay = context.stream("minute").integer(0, length - args.minutes);
    const start = moment(day * MINUTES_A_DAY + opens + delay);
    const end = moment(day * MINUTES_A_DAY + opens + delay + args.minutes);
    return {
      cron: `${start.minute} ${start.hour} * * ${start.day}`,
      range: `${start.text}-${end.text}`,
    };
  },
});

/** @param {{ from: string, until: string }} args */
function period({ from, until }) {
  const [opens, closes] = [minuteOfDay(from, "from"), minuteOfDay(until, "until")];
  return { opens, length: closes > opens ? closes - opens : closes + MINUTES_A_DAY - opens };
}

/**
 * @param {string} time
 * @param {string} path
 */
function minuteOfDay(time, path) {
  const match = /^([01]\d|2[0-3]):([0-5]\d)$/.exec(time);
  if (!match) throw new GuestError("Not a time", { detail: "Use 00:00 to 23:59.", path });
  return Number(match[1]) * 60 + Number(match[2]);
}

/** @param {number} minuteOfWeek */
function moment(minuteOfWeek) {
  const day = Math.floor(minuteOfWeek / MINUTES_A_DAY) % 7;
  const hour = Math.floor(minuteOfWeek / 60) % 24;
  const minute = minuteOfWeek % 60;
  const clock = [hour, minute].map((part) => String(part).padStart(2, "0"));
  return { day, hour, minute, text: [DAYS[day], ...clock].join(":") };
}

export default guest({
  name: "window",
  version: "0.1.0",
  description: "Maintenance windows, spread at random.",
  resources: { window_weekly: weekly },
});
